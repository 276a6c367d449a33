package parity

import (
	"go/types"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

// The differences of API, by the names of their rows in docs/official-bindings.md.
const (
	rowClass       = "A resource, a provider, an `OutputReference` or a `List`"
	rowBool        = "A bool field, setter or `...Input`"
	rowBoolGetter  = "A bool getter"
	rowBlocks      = "A repeated block"
	rowBlockValue  = "A block's `InternalValue` or `...Input`"
	rowDynamic     = "A field of dynamic type, such as `Manifest`"
	rowOverride    = "`New..._Override`"
	rowConstructor = "`New...OutputReference`, `New...List`"
	rowPlumbing    = "Protected members of an `OutputReference` or a `List`"
)

var apiRows = []string{rowClass, rowBool, rowBoolGetter, rowBlocks, rowBlockValue, rowDynamic, rowOverride, rowConstructor, rowPlumbing}

// plumbing is what only a subclass of ComplexObject or ComplexList needs.
var plumbing = []string{"terraformResource", "terraformAttribute", "wrapsSet", "complexObjectIndex", "complexObjectIsFromSet", "interpolationAsList"}

func TestEveryOfficialMemberHasACounterpart(t *testing.T) {
	testbed.NPM(t)
	t.Parallel()
	w := &walk{t: t, assemblies: readAssemblies(t), packages: loadPackages(t), differences: map[string]int{}}
	removed := removedPackages(t)

	typeCount := 0
	for _, fqn := range slices.Sorted(maps.Keys(w.assemblies)) {
		if typ := w.assemblies[fqn]; typ.Assembly == officialAssembly && !slices.Contains(removed, strings.ToLower(typ.Namespace)) {
			typeCount++
			w.compareType(typ)
		}
	}
	assert.ElementsMatch(t, apiRows, slices.Collect(maps.Keys(w.differences)), "each listed difference should exist")
	t.Logf("%d types and %d members, without the removed %v; differences: %v", typeCount, w.members, removed, w.differences)
}

// removedPackages names the official packages whose resources the provider no longer has.
func removedPackages(t *testing.T) (removed []string) {
	t.Helper()
	current := blocksOf(testbed.Schema(t, testbed.Kubernetes))
	docs := readFile(t, testbed.Root(t, "docs", "official-bindings.md"))
	for name := range blocksOf(testbed.Schema(t, testbed.LegacyKubernetes)) {
		if current[name] == nil {
			assert.Contains(t, docs, "`"+name[strings.Index(name, ".")+1:]+"`")
			removed = append(removed, strings.NewReplacer("resource.kubernetes_", "", ".", "", "_", "").Replace(name))
		}
	}
	return removed
}

// loadPackages reads export data, and returns the packages by name.
func loadPackages(t *testing.T) map[string]*types.Package {
	t.Helper()
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes, Dir: testbed.Root(t)},
		"./kubernetes/...", "./cronjobv1", "./clusterrole",
		"github.com/hashicorp/terraform-cdk-go/cdktf", "github.com/aws/constructs-go/constructs/v10")
	require.NoError(t, err)
	byName := map[string]*types.Package{}
	for _, pkg := range loaded {
		require.Empty(t, pkg.Errors)
		byName[pkg.Name] = pkg.Types
	}
	return byName
}

// walk compares the Go API that jsii makes of the official assembly with ours.
type walk struct {
	t           *testing.T
	assemblies  assemblies
	packages    map[string]*types.Package
	members     int
	differences map[string]int
}

func (w *walk) lookup(typ *jsiiType, name string) types.Object {
	pkg := w.packages[strings.ToLower(typ.Namespace)]
	if typ.Assembly != officialAssembly {
		pkg = w.packages[typ.Assembly]
	}
	if pkg == nil {
		return nil
	}
	return pkg.Scope().Lookup(name)
}

func (w *walk) compareType(typ *jsiiType) {
	declared := w.lookup(typ, typ.Name)
	if declared == nil {
		w.t.Errorf("we have no type %s.%s", strings.ToLower(typ.Namespace), typ.Name)
		return
	}
	isReference := strings.HasPrefix(typ.Base, "cdktf.Complex")
	if typ.Initializer != nil {
		w.compareConstructors(typ, isReference)
	}
	for _, ancestor := range w.assemblies.lineage(typ) {
		for _, member := range slices.Concat(ancestor.Methods, ancestor.Properties) {
			w.members++
			find := func(name string) types.Object {
				if member.Static {
					return w.lookup(typ, typ.Name+"_"+name)
				}
				found, _, _ := types.LookupFieldOrMethod(declared.Type(), true, nil, name)
				return found
			}
			if isReference && slices.Contains(plumbing, member.Name) && find(goName(member.Name)) == nil {
				w.differences[rowPlumbing]++
			} else {
				w.compareMember(typ, member, find)
			}
		}
	}
}

func (w *walk) compareConstructors(typ *jsiiType, isReference bool) {
	if w.lookup(typ, "New"+typ.Name+"_Override") == nil {
		w.differences[rowOverride]++
	}
	constructor := w.lookup(typ, "New"+typ.Name)
	if constructor == nil && isReference {
		w.differences[rowConstructor]++
		return
	}
	self := &jsiiReference{Fqn: typ.Assembly + "." + typ.Namespace + "." + typ.Name}
	w.compareFunction("New"+typ.Name, constructor, parametersOf(*typ.Initializer), self)
}

func parametersOf(method jsiiMember) (parameters []*jsiiReference) {
	for _, parameter := range method.Parameters {
		parameters = append(parameters, parameter.Type)
	}
	return parameters
}

func (w *walk) compareMember(owner *jsiiType, member jsiiMember, find func(name string) types.Object) {
	name := goName(member.Name)
	where := owner.Name + "." + name
	switch {
	case owner.Datatype:
		if field, ok := find(name).(*types.Var); ok {
			w.compareValue(where, member.Type, field.Type())
		} else {
			w.t.Errorf("we have no field %s", where)
		}
	case member.Type != nil:
		w.compareFunction(where, find(name), nil, member.Type)
		if !member.Immutable {
			w.compareFunction(owner.Name+".Set"+name, find("Set"+name), []*jsiiReference{member.Type}, nil)
		}
	case member.Returns != nil:
		w.compareFunction(where, find(name), parametersOf(member), member.Returns.Type)
	default:
		w.compareFunction(where, find(name), parametersOf(member), nil)
	}
}

func (w *walk) compareFunction(where string, found types.Object, parameters []*jsiiReference, result *jsiiReference) {
	function, ok := found.(*types.Func)
	if !ok {
		w.t.Errorf("we have no function %s", where)
		return
	}
	signature := function.Signature()
	if signature.Params().Len() != len(parameters) || (signature.Results().Len() == 0) != (result == nil) {
		w.t.Errorf("%s has another signature: %v", where, signature)
		return
	}
	for i, parameter := range parameters {
		w.compareValue(where, parameter, signature.Params().At(i).Type())
	}
	if result != nil {
		w.compareValue(where, result, signature.Results().At(0).Type())
	}
}

func (w *walk) compareValue(where string, official *jsiiReference, ours types.Type) {
	for row, allowed := range w.counterparts(official) {
		if types.Identical(allowed, ours) {
			if row != "" {
				w.differences[row]++
			}
			return
		}
	}
	w.t.Errorf("%s has the type %v, not one of %v", where, ours, w.counterparts(official))
}

// counterparts returns the types that may stand for an official one, by the row that allows each.
func (w *walk) counterparts(official *jsiiReference) map[string]types.Type {
	allowed := map[string]types.Type{"": w.goType(official)}
	if typ := w.assemblies[official.Fqn]; typ != nil && typ.Assembly == officialAssembly && typ.Kind == "class" {
		return map[string]types.Type{rowClass: types.NewPointer(w.goType(official))}
	}
	if official.Collection != nil && official.Collection.Kind == "map" && official.Collection.Elementtype.Primitive == "any" {
		allowed[rowDynamic] = w.goType(official.Collection.Elementtype)
	}
	if official.Union == nil {
		return allowed
	}
	for _, choice := range official.Union.Types {
		switch {
		case choice.Primitive == "boolean":
			return map[string]types.Type{rowBool: w.goType(choice), rowBoolGetter: w.goType(&jsiiReference{Fqn: "cdktf.IResolvable"})}
		case choice.Collection != nil && strings.HasPrefix(choice.Collection.Elementtype.Fqn, officialAssembly):
			return map[string]types.Type{rowBlocks: types.NewSlice(w.goType(choice.Collection.Elementtype))}
		case strings.HasPrefix(choice.Fqn, officialAssembly):
			return map[string]types.Type{rowBlockValue: w.goType(choice)}
		}
	}
	return allowed
}

// goType is the type that jsii's Go generator writes, with our declarations for its names.
func (w *walk) goType(reference *jsiiReference) types.Type {
	primitives := map[string]types.BasicKind{"string": types.String, "number": types.Float64, "boolean": types.Bool}
	switch kind, isPrimitive := primitives[reference.Primitive]; {
	case isPrimitive:
		return types.NewPointer(types.Typ[kind])
	case reference.Collection != nil && reference.Collection.Kind == "array":
		return types.NewPointer(types.NewSlice(w.goType(reference.Collection.Elementtype)))
	case reference.Collection != nil:
		return types.NewPointer(types.NewMap(types.Typ[types.String], w.goType(reference.Collection.Elementtype)))
	case reference.Fqn != "":
		typ := w.assemblies[reference.Fqn]
		declared := w.lookup(typ, typ.Name)
		if declared == nil {
			return types.Typ[types.Invalid]
		}
		if typ.Datatype {
			return types.NewPointer(declared.Type())
		}
		return declared.Type()
	default:
		return types.NewInterfaceType(nil, nil)
	}
}
