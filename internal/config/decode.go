// Package config reads the config file: strictly, and again when it changes.
package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

const maxFileBytes = 1 << 20

// Load reads a YAML file into a T. An unknown key, a wrong type or a failed
// Validate method, at any depth, is an error that names its line.
func Load[T any](path string) (T, error) {
	data, err := read(path)
	if err != nil {
		var none T
		return none, err
	}
	return decode[T](path, data)
}

func read(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the config file: %w; check --config.file", err)
	}
	defer func() { _ = f.Close() }()
	data, err := io.ReadAll(io.LimitReader(f, maxFileBytes+1))
	if err != nil {
		return nil, fmt.Errorf("cannot read the config file: %w; check --config.file", err)
	}
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("config file %s is over the limit of 1 MiB; move long lists of targets to file_sd_configs", path)
	}
	return data, nil
}

func decode[T any](path string, data []byte) (value T, err error) {
	root, err := parse(data)
	if err == nil && root != nil {
		err = decodeStrictly(root, &value)
	}
	if err != nil {
		return value, fmt.Errorf("config file %s: %w", path, err)
	}
	return value, nil
}

// parse returns the file's one document, or nil if it has none.
func parse(data []byte) (root *yaml.Node, err error) {
	data = idleTabs.ReplaceAll(data, []byte("$1"))
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, syntaxError(data, err)
		case len(document.Content) == 0 || isNull(document.Content[0]):
		case root != nil:
			return nil, fmt.Errorf("line %d: a second YAML document starts here; merge it into the first", document.Line)
		default:
			root = document.Content[0]
		}
	}
}

var (
	tabIndent = regexp.MustCompile(`^\x{FEFF}?[ -]*\t\s*[^\s#]`)
	// idleTabs indent nothing but a comment or a line's end. YAML allows them, but the parser does not.
	idleTabs = regexp.MustCompile(`(?m)^ *\t[ \t]*(#|\r?$)`)
)

// syntaxError looks for invisible characters itself, since the parser blames another line, or none.
func syntaxError(data []byte, err error) error {
	for i, line := range strings.Split(string(data), "\n") {
		if tabIndent.MatchString(line) {
			return fmt.Errorf("line %d: indented with a tab; YAML needs spaces", i+1)
		}
		if before, _, _ := strings.Cut(line, "#"); strings.Contains(before, "\u00a0") {
			return fmt.Errorf("line %d: has a no-break space, as pasted text often does; replace it with a plain one", i+1)
		}
	}
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	switch {
	case strings.Contains(message, "UTF-8"):
		return fmt.Errorf("%s; save the file as UTF-8", message)
	case !strings.HasPrefix(message, "line ") && !strings.Contains(message, "anchor") && !strings.Contains(message, "control char"):
		message = "line 1: " + message // the parser leaves out only this number
	}
	return fmt.Errorf("%s; this is not valid YAML", message)
}
