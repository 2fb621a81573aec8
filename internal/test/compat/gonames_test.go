package compat

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const module = "github.com/control-plane-exporter/control-plane-exporter/"

// usedAs holds, by package, the interfaces as which the docs and examples pass on our types.
var usedAs = map[string]string{
	"github.com/prometheus/client_golang/prometheus": "Collector",
	"github.com/prometheus/prometheus/discovery":     "Config",
	"net/http": "Handler",
}

// goNames lists what the public packages export, as the compiler sees it: a type may move behind an alias.
// For a release that is being pinned, it lists only what that release shows, by the rule in doc.go.
func (c checkout) goNames(t *testing.T, f facts) {
	exports := map[string]string{}
	for line := range strings.SplitSeq(c.run(t, "go", "list", "-deps", "-export", "-f", "{{.ImportPath}} {{.Export}}", "./collector", "./discovery"), "\n") {
		path, file, _ := strings.Cut(line, " ")
		exports[path] = file
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	api := goAPI{facts: f, shows: func(string) bool { return true }}
	if *pin != "" {
		shown := shownNames(c.docsAndExamples(t))
		api.shows = func(name string) bool { return shown[name] }
	}
	for path, name := range usedAs {
		pkg, err := compiled.Import(path)
		lab.Must(t, err)
		api.interfaces = append(api.interfaces, pkg.Scope().Lookup(name).Type())
	}
	for _, name := range []string{"collector", "discovery"} {
		var err error
		api.pkg, err = compiled.Import(module + name)
		lab.Must(t, err)
		for _, member := range api.pkg.Scope().Names() {
			if token.IsExported(member) && api.shows(name+"."+member) {
				api.describe(api.pkg.Scope().Lookup(member))
			}
		}
	}
}

// docsAndExamples returns all the text in which a release shows its Go API to users.
func (c checkout) docsAndExamples(t *testing.T) string {
	var text strings.Builder
	for path := range strings.FieldsSeq(c.run(t, "git", "ls-files", "README.md", "docs/*.md", ":!docs/CONTRIBUTING.md", ":!docs/architecture.md",
		"collector/example_test.go", "discovery/example_test.go", "testdata/consumer/*.go")) {
		text.WriteString(c.read(t, path))
	}
	return text.String()
}

var selector = regexp.MustCompile(`(\w+)\.([A-Z]\w*)(\(?)`)

// shownNames finds names such as "collector.Options" in a text, and called methods such as ".Start".
func shownNames(text string) map[string]bool {
	shown := map[string]bool{}
	for _, match := range selector.FindAllStringSubmatch(text, -1) {
		owner, name, called := match[1], match[2], match[3] != ""
		shown[owner+"."+name] = true
		if imported := strings.Contains(text, "/"+owner+`"`); called && !imported {
			shown["."+name] = true
		}
	}
	return shown
}

// goAPI describes the names of one package.
type goAPI struct {
	pkg        *types.Package
	facts      facts
	shows      func(name string) bool // takes a key of shownNames
	interfaces []types.Type
}

func (a goAPI) describe(object types.Object) {
	name := a.pkg.Name() + "." + object.Name()
	if constant, ok := object.(*types.Const); ok {
		a.facts.add(name, "=", constant.Val().ExactString())
	}
	if _, ok := object.(*types.TypeName); ok {
		a.describeType(name, object.Type())
	} else {
		a.facts.add(name, a.spell(object.Type()))
	}
}

func (a goAPI) describeType(name string, typ types.Type) {
	if a.facts[name+" is a type"] {
		return
	}
	a.facts.add(name, "is a type")
	if structure, ok := typ.Underlying().(*types.Struct); ok {
		for field := range structure.Fields() {
			if field.Exported() {
				a.facts.add(name+"."+field.Name(), a.spell(field.Type()))
			}
		}
	}
	for receiver, typ := range map[string]types.Type{name: typ, "(*" + name + ")": types.NewPointer(typ)} {
		for method := range types.NewMethodSet(typ).Methods() {
			if method.Obj().Exported() && a.shows("."+method.Obj().Name()) {
				a.facts.add(receiver+"."+method.Obj().Name(), a.spell(method.Type()))
			}
		}
		for _, other := range a.interfaces {
			if types.AssignableTo(typ, other) {
				a.facts.add(receiver, "implements", other.String())
			}
		}
	}
}

// spell writes a type as a caller would, without the names of parameters.
// A caller gets to use each type of the package that it meets, so it describes those too.
func (a goAPI) spell(typ types.Type) string {
	switch typ := types.Unalias(typ).(type) {
	case *types.Pointer:
		return "*" + a.spell(typ.Elem())
	case *types.Slice:
		return "[]" + a.spell(typ.Elem())
	case *types.Signature:
		variadic := map[bool]string{true: "variadic "}[typ.Variadic()]
		return strings.TrimSuffix(variadic+"func"+a.spell(typ.Params())+" "+a.spell(typ.Results()), " ()")
	case *types.Tuple:
		var parts []string
		for v := range typ.Variables() {
			parts = append(parts, a.spell(v.Type()))
		}
		return "(" + strings.Join(parts, ", ") + ")"
	case *types.Named:
		for _, name := range a.pkg.Scope().Names() {
			if public, ok := a.pkg.Scope().Lookup(name).(*types.TypeName); ok && public.Exported() && types.Identical(public.Type(), typ) {
				a.describe(public)
				return name
			}
		}
	}
	return types.TypeString(typ, nil)
}
