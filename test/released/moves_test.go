package released

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// opaque lists the release's internal types whose members no program had a use for.
var opaque = map[string]bool{
	// ProviderOptions.Profile is documented as no part of the API, to be left nil.
	module + "/internal/profile.Profile": true,
	// Only the runtime calls RulesFor, which returns these.
	module + "/internal/check.Rule": true,
}

// onlyMoved judges a change that apidiff reports. To apidiff, a type from another package is another
// type. But no program could name an internal package, so such a type may move if it keeps its members.
func onlyMoved(old, now types.Object) error {
	if reflect.TypeOf(old) != reflect.TypeOf(now) {
		return fmt.Errorf("%s became %s", old, now)
	}
	return moves{}.compare(old.Type(), now.Type())
}

// moves holds the new type of each internal one that was met.
type moves map[*types.TypeName]types.Type

func (m moves) compare(old, now types.Type) error {
	old, now = types.Unalias(old), types.Unalias(now)
	if named, ok := old.(*types.Named); ok && strings.HasPrefix(named.String(), module+"/internal/") {
		return m.compareMembers(named, now)
	}
	oldKind, oldParts := takeApart(old)
	kind, parts := takeApart(now)
	if oldKind != kind || len(oldParts) != len(parts) {
		return fmt.Errorf("%s became %s", old, now)
	}
	for i := range parts {
		if err := m.compare(oldParts[i], parts[i]); err != nil {
			return err
		}
	}
	return nil
}

// takeApart returns the types that a type is made of, and a text for all else about it.
func takeApart(typ types.Type) (kind string, parts []types.Type) {
	switch typ := typ.(type) {
	case *types.Pointer:
		return "*", []types.Type{typ.Elem()}
	case *types.Slice:
		return "[]", []types.Type{typ.Elem()}
	case *types.Map:
		return "map", []types.Type{typ.Key(), typ.Elem()}
	case *types.Signature:
		for parameter := range typ.TypeParams().TypeParams() {
			parts = append(parts, parameter.Constraint())
		}
		return fmt.Sprint("func, variadic: ", typ.Variadic()), append(parts, typ.Params(), typ.Results())
	case *types.Tuple:
		for variable := range typ.Variables() {
			parts = append(parts, variable.Type())
		}
		return "()", parts
	case *types.TypeParam:
		return fmt.Sprint("type parameter ", typ.Index()), nil
	}
	return typ.String(), nil
}

func (m moves) compareMembers(old *types.Named, now types.Type) error {
	if met, ok := m[old.Obj()]; ok && !types.Identical(met, now) {
		return fmt.Errorf("%s became both %s and %s", old, met, now)
	} else if ok || opaque[old.String()] {
		return nil
	}
	m[old.Obj()] = now

	var members []types.Object
	for method := range types.NewMethodSet(types.NewPointer(old)).Methods() {
		members = append(members, method.Obj())
	}
	if fields, ok := old.Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			members = append(members, field)
		}
	} else if err := m.compare(old.Underlying(), now.Underlying()); err != nil {
		return err
	}
	for _, member := range slices.DeleteFunc(members, func(member types.Object) bool { return !member.Exported() }) {
		// What worked on a value must not come to need a pointer.
		onValue, _, _ := types.LookupFieldOrMethod(old, false, nil, member.Name())
		kept, _, _ := types.LookupFieldOrMethod(now, onValue == nil, nil, member.Name())
		if reflect.TypeOf(kept) != reflect.TypeOf(member) {
			return fmt.Errorf("%s has lost %s", now, member.Name())
		}
		if err := m.compare(member.Type(), kept.Type()); err != nil {
			return fmt.Errorf("%s.%s: %w", now, member.Name(), err)
		}
	}
	return nil
}

func TestAMovedTypeMustKeepItsMembers(t *testing.T) {
	const source = `package p
		type T struct { Name string; Next *T; hidden int }
		func (T) Get(key string) []*T { return nil }
		func (*T) Set(values ...int) {}
		func New(size int) *T { return nil }`
	constructor := func(path, source string) types.Object {
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, "", source, 0)
		require.NoError(t, err)
		pkg, err := new(types.Config).Check(module+path, files, []*ast.File{file}, nil)
		require.NoError(t, err)
		return lookUp(pkg, "New")
	}
	edited := func(from, to string) types.Object { return constructor("/tf", strings.Replace(source, from, to, 1)) }
	old := constructor("/internal/p", source)

	assert.NoError(t, onlyMoved(old, edited("hidden int", "Added bool")))
	assert.Error(t, onlyMoved(constructor("/public", source), edited("", "")), "a public type moved")
	for from, to := range map[string]string{
		"Name string": "Title string",
		"Next *T":     "Next []T",
		"(T) Get":     "(*T) Get",
		") Set":       ") Put",
		"key string":  "key int",
		"...int":      "[]int",
		"size int":    "size, more int",
		"func New":    "var New = func",
	} {
		assert.Error(t, onlyMoved(old, edited(from, to)), "%s became %s", from, to)
	}
}
