package element

import (
	"github.com/kubesynth/kubesynth/internal/core/hcl"
	"github.com/kubesynth/kubesynth/internal/core/schema"
)

// HCL returns a stack's resolved JSON as HCL. Our elements in it have the schemas of their types, and
// other libraries' have given outlines.
func HCL(configuration map[string]any, ours []*Element, outlines map[string]hcl.Outline) (string, error) {
	plans := map[string]*schema.Struct{}
	for _, e := range ours {
		plans[string(e.Keyword)+"."+e.Type] = e.root.typ.Struct
	}
	return hcl.File(configuration, hcl.Schemas{Plans: plans, Outlines: outlines})
}
