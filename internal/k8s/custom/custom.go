// Package custom checks CustomResourceDefinitions and their objects with the API server's own
// library. That includes CEL, which is slow to compile, so no resource package may import it.
//
// An object is plain data in the API's spelling, in which a [tree.Unknown] stands for what only
// Terraform can tell. A check that depends on one passes. No finding quotes an object's text,
// since nothing marks which of a custom kind's fields hold secrets.
package custom

import (
	"cmp"
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// Finding is a finding whose Path is At in the API's spelling. At may lead to a field that is not set.
type Finding struct {
	diag.Finding
	At tree.Path
	// isEcho marks a value that does not come back as it is written, which ComputedFields may cure.
	isEcho bool
	// isMistyped marks a value of the wrong type.
	isMistyped bool
}

type findings []Finding

// add returns the new finding, which may be changed until the next call.
func (f *findings) add(rule *check.Rule, at tree.Path, message, remedy string) *Finding {
	*f = append(*f, Finding{Finding: rule.About(at.String(), message, remedy), At: slices.Clone(at)})
	return &(*f)[len(*f)-1]
}

func (f findings) has(wanted Finding) bool {
	return slices.ContainsFunc(f, func(other Finding) bool { return other.Path == wanted.Path && other.Message == wanted.Message })
}

// sorted gives an order that does not depend on how the library walks a map.
func (f findings) sorted() []Finding {
	slices.SortFunc(f, func(a, b Finding) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Message, b.Message)) })
	return slices.CompactFunc(f, func(a, b Finding) bool { return a.Path == b.Path && a.Message == b.Message })
}
