package compat

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/control-plane-exporter/control-plane-exporter/internal/test/lab"
)

const module = "github.com/control-plane-exporter/control-plane-exporter/"

// goNames lists what the public packages export, as the compiler sees it: a type may move behind an alias.
func (c checkout) goNames(t *testing.T, f facts) {
	exports := map[string]string{}
	for line := range strings.SplitSeq(c.run(t, "go", "list", "-deps", "-export", "-f", "{{.ImportPath}} {{.Export}}", "./collector", "./discovery"), "\n") {
		path, file, _ := strings.Cut(line, " ")
		exports[path] = file
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	for _, name := range []string{"collector", "discovery"} {
		pkg, err := compiled.Import(module + name)
		lab.Must(t, err)
		api := goAPI{pkg}
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				api.describe(f, object)
			}
		}
	}
}

type goAPI struct{ pkg *types.Package }

func (a goAPI) describe(f facts, object types.Object) {
	name, typ := a.pkg.Name()+"."+object.Name(), object.Type()
	if constant, ok := object.(*types.Const); ok {
		f.add(name, "=", constant.Val().ExactString())
	}
	if _, ok := object.(*types.TypeName); !ok {
		f.add(name, a.spell(typ))
		return
	}
	if f.add(name, "is a type"); types.Comparable(typ) {
		f.add(name, "is comparable")
	}
	if structure, ok := typ.Underlying().(*types.Struct); ok {
		for field := range structure.Fields() {
			if field.Exported() {
				f.add(name+"."+field.Name(), a.spell(field.Type()))
			}
		}
	}
	for receiver, typ := range map[string]types.Type{name: typ, "(*" + name + ")": types.NewPointer(typ)} {
		for method := range types.NewMethodSet(typ).Methods() {
			if method.Obj().Exported() {
				f.add(receiver+"."+method.Obj().Name(), a.spell(method.Type()))
			}
		}
	}
}

// spell writes a type as a caller would, without the names of parameters.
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
				return name
			}
		}
		if pkg := typ.Obj().Pkg(); pkg != nil && strings.HasPrefix(pkg.Path(), module+"internal/") {
			return anyName
		}
	}
	return types.TypeString(typ, nil)
}
