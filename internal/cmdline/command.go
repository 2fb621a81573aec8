// Package cmdline finds a program's arguments in a container's spec, and reads its flags. It runs nothing.
package cmdline

import (
	"strconv"
	"strings"
)

// Unknown stands in a value for a part that only the running container knows.
const Unknown = "\uFFFD"

// Command is what a program is started with.
type Command struct {
	Args []string          // after the program's name
	Env  map[string]string // only ETCD_*, since the rest sets no flag and may be private
}

// Values returns every value given to a flag, as --name=v or --name v.
func (c Command) Values(name string) []string {
	var values []string
	for i := 0; i < len(c.Args) && c.Args[i] != "--"; i++ {
		switch flag, value, joined := split(c.Args[i]); {
		case flag != name:
		case joined:
			values = append(values, value)
		case i+1 < len(c.Args):
			i++
			values = append(values, c.Args[i])
		}
	}
	return values
}

// Value returns the value of a flag whose last mention wins, or "".
func (c Command) Value(name string) string {
	if values := c.Values(name); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// List returns the items of a comma-separated flag whose mentions add up.
func (c Command) List(name string) []string {
	return Items(strings.Join(c.Values(name), ","))
}

// Bool returns a switch, which takes a value only after "=". An unreadable value counts as not set.
func (c Command) Bool(name string) (value, set bool) {
	for _, arg := range c.Args {
		if arg == "--" {
			break
		}
		if flag, text, joined := split(arg); flag == name {
			parsed, err := strconv.ParseBool(text)
			value, set = parsed || !joined, err == nil || !joined
		}
	}
	return value, set
}

// Etcd returns one of etcd's settings, which is a flag or an ETCD_ variable.
func (c Command) Etcd(name string) string {
	if value := c.Value(name); value != "" {
		return value
	}
	return c.Env["ETCD_"+strings.ToUpper(strings.ReplaceAll(name, "-", "_"))]
}

// Items splits a comma-separated value.
func Items(value string) []string {
	return strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ' ' || r == '"' })
}

// split takes a flag apart. Kubernetes reads underscores as hyphens, and etcd takes one dash or two.
func split(arg string) (name, value string, joined bool) {
	if !strings.HasPrefix(arg, "-") {
		return "", "", false
	}
	name, value, joined = strings.Cut(strings.TrimLeft(arg, "-"), "=")
	return strings.ReplaceAll(name, "_", "-"), value, joined
}
