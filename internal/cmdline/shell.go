package cmdline

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var commandOption = regexp.MustCompile(`^-[a-z]*c[a-z]*$`)

// scriptOf returns the script of `sh ... -c SCRIPT NAME PARAMS...`, given the shell's arguments.
func scriptOf(args []string) (script string, params []string, ok bool) {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case !strings.HasPrefix(arg, "-"):
			return arg, args[min(i+2, len(args)):], ok
		case !strings.HasPrefix(arg, "--") && strings.HasSuffix(arg, "o"):
			i++ // the option's name, as in -o pipefail
			fallthrough
		default:
			ok = ok || commandOption.MatchString(arg)
		}
	}
	return "", nil, false
}

// script considers every call in a script, in the order written, whatever branch it is in.
func (s *search) script(source string, params []string, env map[string]string, depth int) {
	if len(source) > maxBytes || !s.spend(len(source)+len(env)) {
		return
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(source), "")
	if err != nil {
		return
	}
	sh := shell{search: s, env: maps.Clone(env), params: params}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.DeclClause:
			sh.assign(node.Args)
		case *syntax.CallExpr:
			var argv []string
			for _, word := range node.Args {
				argv = append(argv, sh.fields(word)...)
			}
			sh.assign(node.Assigns)
			s.consider(argv, sh.env, depth)
		default:
			return true
		}
		return false
	})
}

// shell expands words. The parser's own expander would also glob, do
// arithmetic and multiply braces, all of it unbounded.
type shell struct {
	search *search
	env    map[string]string
	params []string
}

func (sh shell) assign(assigns []*syntax.Assign) {
	for _, a := range assigns {
		if a.Name == nil || a.Value == nil {
			continue
		}
		value := sh.join(a.Value.Parts)
		if a.Append {
			value = sh.afford(sh.env[a.Name.Value]) + value
		}
		sh.env[a.Name.Value] = value
	}
}

// fields returns the arguments that a word stands for.
func (sh shell) fields(word *syntax.Word) []string {
	parts := word.Parts
	if len(parts) != 1 {
		return []string{sh.join(parts)}
	}
	if quoted, ok := parts[0].(*syntax.DblQuoted); ok && len(quoted.Parts) == 1 && isAllParams(quoted.Parts[0]) || isAllParams(parts[0]) {
		if !sh.search.spend(len(sh.params)) {
			return nil
		}
		return slices.Clone(sh.params)
	}
	if _, unquoted := parts[0].(*syntax.ParamExp); unquoted {
		return strings.Fields(sh.join(parts))
	}
	return []string{sh.join(parts)}
}

func isAllParams(part syntax.WordPart) bool {
	p, ok := part.(*syntax.ParamExp)
	return ok && p.Param != nil && p.Param.Value == "@"
}

var escape = regexp.MustCompile(`\\\n|\\(.)`)

func (sh shell) join(parts []syntax.WordPart) string {
	var b strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			b.WriteString(escape.ReplaceAllString(part.Value, "$1"))
		case *syntax.SglQuoted:
			b.WriteString(part.Value)
		case *syntax.DblQuoted:
			b.WriteString(sh.join(part.Parts))
		case *syntax.ParamExp:
			b.WriteString(sh.afford(sh.parameter(part)))
		default:
			b.WriteString(Unknown)
		}
	}
	return b.String()
}

// parameter handles $X, ${X} and the forms that give a default.
func (sh shell) parameter(p *syntax.ParamExp) string {
	if p.Param == nil || p.Excl || p.Length || p.Index != nil || p.Slice != nil || p.Repl != nil {
		return Unknown
	}
	value, set := sh.env[p.Param.Value]
	if n, err := strconv.Atoi(p.Param.Value); err == nil && n >= 1 && n <= len(sh.params) {
		value, set = sh.params[n-1], true
	}
	if p.Exp == nil {
		if !set {
			return Unknown // the image or a sourced file may set it
		}
		return value
	}
	switch p.Exp.Op {
	case syntax.DefaultUnsetOrNull, syntax.AssignUnsetOrNull:
		set = value != ""
	case syntax.DefaultUnset, syntax.AssignUnset:
	default:
		return Unknown
	}
	if set || p.Exp.Word == nil {
		return value
	}
	return sh.join(p.Exp.Word.Parts)
}

func (sh shell) afford(value string) string {
	if len(value) > maxBytes || !sh.search.spend(len(value)) {
		return Unknown
	}
	return value
}
