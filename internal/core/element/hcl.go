package element

import (
	"maps"

	"github.com/kubesynth/kubesynth/internal/core/hcl"
	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/snapshot"
)

// HCL returns a stack's resolved JSON as HCL. Our elements in it have the schemas of their types, and
// other libraries' have given outlines.
func HCL(configuration map[string]any, ours []*Element, outlines map[string]hcl.Outline) (string, error) {
	plans := map[string]*schema.Struct{}
	for _, e := range ours {
		plans[string(e.Keyword)+"."+e.Type] = e.root.typ.Struct
	}
	all := map[string]hcl.Outline{}
	for typeName, blocks := range snapshot.Registered.Outline().Blocks {
		all[typeName] = hcl.Outline{}
		for _, name := range blocks {
			all[typeName][name] = hcl.Outline{}
		}
	}
	maps.Copy(all, outlines)
	return hcl.File(configuration, hcl.Schemas{Plans: plans, Outlines: all})
}
