package customresources

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/tokens"
)

// goTypes has the types of some packages by their qualified names, as their source declares them.
type goTypes map[string]ast.Expr

// read adds a package's types, and returns its name.
func (g goTypes) read(t *testing.T, dir string) (name string) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	require.NoError(t, err)
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		require.NoError(t, err)
		name = file.Name.Name
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.TypeSpec); ok {
				g[name+"."+spec.Name.Name] = spec.Type
			}
		}
	}
	return name
}

// spell returns a type of a package as another package writes it.
func (g goTypes) spell(pkg string, typ ast.Expr) string {
	switch typ := typ.(type) {
	case *ast.StarExpr:
		return "*" + g.spell(pkg, typ.X)
	case *ast.ArrayType:
		return "[]" + g.spell(pkg, typ.Elt)
	case *ast.MapType:
		return "map[string]" + g.spell(pkg, typ.Value)
	case *ast.Ident:
		if typ.IsExported() {
			return pkg + "." + typ.Name
		}
	}
	return types.ExprString(typ)
}

// literal returns data from YAML as a user would write it for a type.
func (g goTypes) literal(t *testing.T, typ string, data any) string {
	var parts []string
	entries, isMap := data.(map[string]any)
	items, isList := data.([]any)
	held := strings.TrimPrefix(typ, "*")
	isFree := typ == "any" || typ == "crd.IntOrString" || typ == "crd.Quantity"
	switch {
	case isFree && isMap:
		return g.literal(t, "map[string]any", data)
	case isFree && isList:
		return g.literal(t, "[]any", data)
	case isList:
		for _, item := range items {
			parts = append(parts, g.literal(t, strings.TrimPrefix(held, "[]"), item))
		}
	case isMap && strings.HasPrefix(held, "map["):
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			parts = append(parts, strconv.Quote(key)+": "+g.literal(t, strings.TrimPrefix(held, "map[string]"), entries[key]))
		}
	case isMap:
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if entries[key] != nil {
				name, fieldType := g.field(t, held, key)
				parts = append(parts, name+": "+g.literal(t, fieldType, entries[key]))
			}
		}
	default:
		if text, isText := data.(string); isText {
			data = tokens.Literal(text)
		}
		if isFree {
			return fmt.Sprintf("%#v", data)
		}
		return fmt.Sprintf("new(%s(%#v))", held, data)
	}
	return strings.Repeat("&", len(typ)-len(held)) + held + "{" + strings.Join(parts, ", ") + "}"
}

// field returns the name and the type of a struct's field for a key.
func (g goTypes) field(t *testing.T, typ, key string) (name, fieldType string) {
	pkg, _, _ := strings.Cut(typ, ".")
	if alias, isAlias := g[typ].(*ast.Ident); isAlias {
		typ = g.spell(pkg, alias)
	}
	require.IsType(t, &ast.StructType{}, g[typ], typ)
	for _, field := range g[typ].(*ast.StructType).Fields.List {
		if field.Tag != nil && strings.Split(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("tf"), ",")[0] == key {
			return field.Names[0].Name, g.spell(pkg, field.Type)
		}
	}
	t.Fatalf("%s has no field for %q", typ, key)
	return "", ""
}
