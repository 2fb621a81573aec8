package config

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// validator is a part of a config that can be wrong in ways that its type does not show.
type validator interface{ Validate() error }

// KeyError lets a Validate method blame one key of its mapping, and so that key's line.
type KeyError struct {
	Key string
	Err error
}

func (e KeyError) Error() string { return e.Err.Error() }

func decodeStrictly[T any](root *yaml.Node, into *T) error {
	c := checker{visited: map[visit]bool{}}
	if err := c.check(root, reflect.TypeFor[T](), "the file"); err != nil {
		return err
	}
	return root.Decode(into)
}

// checker walks a document beside its Go type. The YAML library's own strict
// mode speaks of Go types, and gives no line for a value that fails to validate.
type checker struct{ visited map[visit]bool }

// visit keeps an alias from being walked again, or for ever.
type visit struct {
	node *yaml.Node
	as   reflect.Type
}

func (c checker) check(node *yaml.Node, t reflect.Type, name string) error {
	node = resolve(node)
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if isNull(node) || c.visited[visit{node, t}] {
		return nil
	}
	c.visited[visit{node, t}] = true
	if err := c.checkShape(node, t, name); err != nil {
		return err
	}
	value := reflect.New(t).Interface()
	err := node.Decode(value)
	if v, ok := value.(validator); ok && err == nil {
		err = v.Validate()
	}
	var typeErr *yaml.TypeError
	switch {
	case err == nil:
		return nil
	case errors.As(err, &typeErr):
		return errors.New(typeErr.Errors[0])
	default:
		return fmt.Errorf("line %d: %s: %w", blamedLine(node, err), name, err)
	}
}

func (c checker) checkShape(node *yaml.Node, t reflect.Type, name string) error {
	mustBe := func(what string) error { return fmt.Errorf("line %d: %s must be %s", node.Line, name, what) }
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		if node.Kind != yaml.MappingNode {
			return mustBe("a mapping, such as {key: value}")
		}
		return c.checkKeys(node, t, name)
	case reflect.Slice:
		if node.Kind != yaml.SequenceNode {
			return mustBe("a list, such as [a, b]")
		}
		for _, item := range node.Content {
			if isNull(item) {
				return fmt.Errorf("line %d: %s has an empty item; fill it in or remove it", item.Line, name)
			}
			if err := c.check(item, t.Elem(), "an item of "+name); err != nil {
				return err
			}
		}
	case reflect.Int:
		if _, err := strconv.Atoi(node.Value); err != nil {
			return mustBe("a whole number")
		}
		node.Tag, node.Style = "!!int", 0 // quotes change nothing
	case reflect.Bool:
		if node.Value == "true" || node.Value == "false" {
			node.Tag, node.Style = "!!bool", 0
		} else if node.Decode(new(bool)) != nil {
			return mustBe("true or false")
		}
	default:
		if node.Kind != yaml.ScalarNode {
			return mustBe("a single value; quote it if it holds brackets or a colon")
		}
	}
	return nil
}

func (c checker) checkKeys(node *yaml.Node, t reflect.Type, name string) error {
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		var err error
		switch {
		case key.ShortTag() == "!!merge":
			err = c.checkMerged(value, t, name)
		case t.Kind() == reflect.Map:
			err = c.check(key, t.Key(), "a key of "+name)
			if err == nil {
				err = c.check(value, t.Elem(), key.Value)
			}
		default:
			fields := Keys(t)
			field, known := fields[key.Value]
			if !known {
				valid := strings.Join(slices.Sorted(maps.Keys(fields)), ", ")
				return fmt.Errorf("line %d: unknown key %q in %s; the keys here are %s", key.Line, key.Value, name, valid)
			}
			err = c.check(value, field, key.Value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkMerged checks the keys that `<<` brings in. They need not be valid on their own.
func (c checker) checkMerged(node *yaml.Node, t reflect.Type, name string) error {
	sources := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		sources = node.Content
	}
	for _, source := range sources {
		source = resolve(source)
		if c.visited[visit{source, t}] {
			continue
		}
		c.visited[visit{source, t}] = true
		if err := c.checkShape(source, t, name); err != nil {
			return err
		}
	}
	return nil
}

// Keys returns the keys that a struct takes in a config file, and their types.
func Keys(t reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for field := range t.Fields() {
		switch key, options, _ := strings.Cut(field.Tag.Get("yaml"), ","); {
		case options == "inline":
			maps.Copy(fields, Keys(field.Type))
		case key != "" && key != "-":
			fields[key] = field.Type
		}
	}
	return fields
}

func blamedLine(node *yaml.Node, err error) int {
	var keyErr KeyError
	if errors.As(err, &keyErr) && node.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(node.Content, 2) {
			if pair[0].Value == keyErr.Key {
				return pair[0].Line
			}
		}
	}
	return node.Line
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }
