package compat

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

var (
	manCommand  = regexp.MustCompile(`^\\fB(\w[\w-]*)`)
	manFlag     = regexp.MustCompile(`^\\fB(?:(-\w), )?(--[\w.-]+)(?:=(.*))?\\fR$`)
	placeholder = regexp.MustCompile(`^([A-Z_/.]+|"")$`)
	ruleName    = regexp.MustCompile(`(alert|record): "?([\w:]+)`)
	pinnedValue = regexp.MustCompile(`\bpinned-[a-z-]+`)
)

// flags reads the man page, whose form is kingpin's and not ours. A global flag counts for every command.
func (c checkout) flags(t *testing.T, f facts) {
	sections := strings.Split(c.run(t, c.binary, "--help-man"), "\n.SS\n")
	for _, section := range sections[1:] {
		command := manCommand.FindStringSubmatch(section)[1]
		for line := range strings.SplitSeq(sections[0]+"\n"+section, "\n") {
			match := manFlag.FindStringSubmatch(line)
			if match == nil {
				continue
			}
			short, name, value := match[1], match[2], match[3]
			if short != "" {
				f.add(command, name, "is also", short)
			}
			if value == "" {
				f.add(command, name, "is a switch")
				continue
			}
			if f.add(command, name, "takes a value"); !placeholder.MatchString(value) {
				f.add(command, name, "defaults to", value)
			}
		}
	}
}

// configKeys checks files that use every key. The program refuses a key that it does not know.
func (c checkout) configKeys(t *testing.T, f facts) {
	l := lab.New(t)
	for command, flags := range map[string][]string{"serve": nil, "status": nil, "relay": {"--relay.pki-dir=" + l.CA.Dir}} {
		file := input(t, "exporter.yaml")
		if command == "relay" {
			file = relayConfig(t, l)
		}
		c.run(t, c.binary, append([]string{command, "--config.check", "--config.file=" + file}, flags...)...)
		f.addKeys(command, "", decode(t, lab.ReadFile(t, file)))
	}
}

// chartValues lists the keys of the defaults and of the schema, and renders values that must reach a manifest.
func (c checkout) chartValues(t *testing.T, f facts) {
	f.addKeys("default", "", decode(t, c.read(t, "deploy/chart/values.yaml")))
	var values schema
	lab.Must(t, json.Unmarshal([]byte(c.read(t, "deploy/chart/values.schema.json")), &values))
	delete(values.Properties, "config") // configKeys has those
	values.addPaths(f, "")

	// There are two files because some values exclude each other.
	for _, file := range []string{input(t, "values.yaml"), input(t, "values-more.yaml")} {
		manifests := c.run(t, lab.Program(t, "helm"), "template", "release", "deploy/chart", "--values", file)
		f.addKeys("accepted", "", decode(t, lab.ReadFile(t, file)))
		for _, value := range pinnedValue.FindAllString(lab.ReadFile(t, file), -1) {
			if strings.Contains(manifests, value) {
				f.add("rendered", value)
			}
		}
	}
}

// schema is the part of a JSON schema that names values.
type schema struct {
	Properties map[string]schema `json:"properties"`
	Items      *schema           `json:"items"`
	Enum       []json.RawMessage `json:"enum"`
}

func (s schema) addPaths(f facts, path string) {
	for key, member := range s.Properties {
		f.add("schema", path+"."+key)
		member.addPaths(f, path+"."+key)
	}
	if s.Items != nil {
		s.Items.addPaths(f, path+"[]")
	}
	for _, value := range s.Enum {
		f.add("schema", path, "may be", string(value))
	}
}

func (c checkout) mixinNames(t *testing.T, f facts) {
	evaluate := func(field string) string {
		return c.run(t, lab.Program(t, "jsonnet"), "--string", "--exec", "std.manifestYamlDoc((import 'mixin/mixin.libsonnet')."+field+", quote_keys=false)")
	}
	for _, match := range ruleName.FindAllStringSubmatch(evaluate("prometheusAlerts")+"\n"+evaluate("prometheusRules"), -1) {
		f.add(match[1], match[2])
	}
	f.addKeys("_config", "", decode(t, evaluate("_config")))
}

func decode(t *testing.T, document string) (value any) {
	t.Helper()
	lab.Must(t, yaml.Unmarshal([]byte(document), &value))
	return value
}

func relayConfig(t *testing.T, l *lab.Lab) string {
	t.Helper()
	pair := l.CA.Issue(lab.Subject{Name: "etcd-client"})
	fill := strings.NewReplacer("CA_FILE", l.CA.CertFile, "CERT_FILE", pair.CertFile, "KEY_FILE", pair.KeyFile, "NOBODY", l.FreeAddr(), "HOST", l.Host(1).IP)
	return l.WriteFile("relay.yaml", fill.Replace(lab.ReadFile(t, input(t, "relay.yaml"))))
}
