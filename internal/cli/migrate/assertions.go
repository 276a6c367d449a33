package migrate

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/kubesynth/kubesynth/internal/k8s/families"
)

// checkAssertion finds a type assertion or a case that still compiles, but would match other values.
func (r *round) checkAssertion(typ ast.Expr) {
	if typ == nil || !r.info.Types[typ].IsType() {
		return
	}
	asserted := r.typeOf(typ)
	if methods, ok := asserted.Underlying().(*types.Interface); ok {
		for method := range methods.Methods() {
			if r.unit(packagePath(method)) != nil && (mentionsSharedType(method.Signature()) || r.becameTyped(method)) {
				r.problem(typ.Pos(), fmt.Sprintf("the resources that have this %s method are not the same in kubesynth", method.Name()),
					"Switch on the types of the resources that are meant.")
			}
		}
		return
	}
	if !isHandle(pointee(asserted)) {
		return
	}
	i := slices.IndexFunc(r.all, func(f *flow) bool {
		return types.IsInterface(f.want) && embeddedHandle(r.typeOf(f.value), asserted) != nil
	})
	if i >= 0 {
		r.problem(typ.Pos(), fmt.Sprintf("this also matched %s, which embeds the construct, and no longer would", describe(r.typeOf(r.all[i].value))),
			"Put the embedded construct into the interface, not the struct around it.")
	}
}

func typesIn(signature *types.Signature) []types.Type {
	var all []types.Type
	for _, variable := range slices.Concat(slices.Collect(signature.Params().Variables()), slices.Collect(signature.Results().Variables())) {
		all = append(all, variable.Type())
	}
	return all
}

// mentionsSharedType is true of a type that was one resource's own, and is now that of many.
func mentionsSharedType(signature *types.Signature) bool {
	return slices.ContainsFunc(typesIn(signature), func(typ types.Type) bool {
		named, ok := types.Unalias(innermost(typ)).(*types.Named)
		return ok && isOurs(named.Obj()) && families.Packages[named.Obj().Pkg().Name()] != ""
	})
}

// becameTyped is true of a method that takes or returns any, where ours of that name has a stricter type.
func (r *round) becameTyped(method *types.Func) bool {
	if !slices.ContainsFunc(typesIn(method.Signature()), isAny) {
		return false
	}
	for _, pkg := range r.dependencies {
		for _, name := range pkg.Scope().Names() {
			declared := pkg.Scope().Lookup(name)
			if !isOurs(declared) || !isHandle(declared.Type()) {
				continue
			}
			found, _, _ := types.LookupFieldOrMethod(declared.Type(), true, nil, method.Name())
			if found != nil && !types.Identical(found.Type(), method.Type()) {
				return true
			}
		}
	}
	return false
}
