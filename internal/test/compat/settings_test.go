package compat

import (
	"path/filepath"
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
	alertName   = regexp.MustCompile(`alert: "?(\w+)`)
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

// chartValues lists the defaults' keys, and renders values that also use the keys with no default.
func (c checkout) chartValues(t *testing.T, f facts) {
	f.addKeys("default", "", decode(t, lab.ReadFile(t, filepath.Join(c.root, "deploy/chart/values.yaml"))))
	values := lab.ReadFile(t, input(t, "values.yaml"))
	manifests := c.run(t, lab.Program(t, "helm"), "template", "release", "deploy/chart", "--values", input(t, "values.yaml"))
	f.addKeys("accepted", "", decode(t, values))
	for _, value := range regexp.MustCompile(`\bpinned-[a-z-]+`).FindAllString(values, -1) {
		if strings.Contains(manifests, value) {
			f.add("rendered", value)
		}
	}
}

func (c checkout) mixinNames(t *testing.T, f facts) {
	evaluate := func(field string) string {
		return c.run(t, lab.Program(t, "jsonnet"), "--string", "--exec", "std.manifestYamlDoc((import 'mixin/mixin.libsonnet')."+field+", quote_keys=false)")
	}
	for _, match := range alertName.FindAllStringSubmatch(evaluate("prometheusAlerts"), -1) {
		f.add("alert", match[1])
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
	fill := strings.NewReplacer("CA_FILE", l.CA.CertFile, "CERT_FILE", pair.CertFile, "KEY_FILE", pair.KeyFile, "NOBODY", l.FreeAddr())
	return l.WriteFile("relay.yaml", fill.Replace(lab.ReadFile(t, input(t, "relay.yaml"))))
}
