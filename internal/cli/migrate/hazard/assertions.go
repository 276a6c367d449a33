package hazard

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/kubesynth/kubesynth/internal/cli/migrate/flow"
	"github.com/kubesynth/kubesynth/internal/cli/migrate/gotype"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// checkAssertion finds a type assertion or a case that still compiles, but would match other values.
func (h *finder) checkAssertion(typ ast.Expr) {
	if typ == nil || !h.Info.Types[typ].IsType() {
		return
	}
	asserted := h.TypeOf(typ)
	if methods, ok := asserted.Underlying().(*types.Interface); ok {
		for method := range methods.Methods() {
			if h.UnitAt(gotype.PackagePath(method)) != nil && (mentionsSharedType(method.Signature()) || h.becameTyped(method)) {
				h.Problem(typ.Pos(), fmt.Sprintf("the resources that have this %s method are not the same in kubesynth", method.Name()),
					"Switch on the types of the resources that are meant.")
			}
		}
		return
	}
	if !gotype.IsHandle(gotype.Pointee(asserted)) {
		return
	}
	i := slices.IndexFunc(h.All, func(f *flow.Flow) bool {
		return types.IsInterface(f.Want) && gotype.EmbeddedHandle(h.TypeOf(f.Value), asserted) != nil
	})
	if i >= 0 {
		h.Problem(typ.Pos(), fmt.Sprintf("this also matched %s, which embeds the construct, and no longer would", gotype.Describe(h.TypeOf(h.All[i].Value))),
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
		named, ok := types.Unalias(gotype.Innermost(typ)).(*types.Named)
		return ok && gotype.IsOurs(named.Obj()) && fields.Families[named.Obj().Pkg().Name()] != ""
	})
}

// becameTyped is true of a method that takes or returns any, where ours of that name has a stricter type.
func (h *finder) becameTyped(method *types.Func) bool {
	if !slices.ContainsFunc(typesIn(method.Signature()), gotype.IsAny) {
		return false
	}
	for _, pkg := range h.Dependencies {
		for _, name := range pkg.Scope().Names() {
			declared := pkg.Scope().Lookup(name)
			if !gotype.IsOurs(declared) || !gotype.IsHandle(declared.Type()) {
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
