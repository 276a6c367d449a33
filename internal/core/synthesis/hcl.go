package synthesis

import (
	"maps"

	"github.com/kubesynth/kubesynth/internal/core/element"
	"github.com/kubesynth/kubesynth/internal/core/hcl"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/schema"
)

// HCL returns a stack's resolved JSON as HCL. Our elements in it have the schemas of their types, and
// other libraries' have given outlines.
func HCL(configuration map[string]any, ours []*element.Element, outlines map[string]hcl.Outline) (string, error) {
	plans := map[string]*schema.Struct{}
	for _, e := range ours {
		plans[string(e.Keyword)+"."+e.Type] = e.Schema()
	}
	all := map[string]hcl.Outline{}
	for typeName, blocks := range inspect.Registered.Outline().Blocks {
		all[typeName] = hcl.Outline{}
		for _, name := range blocks {
			all[typeName][name] = hcl.Outline{}
		}
	}
	maps.Copy(all, outlines)
	return hcl.File(configuration, hcl.Schemas{Plans: plans, Outlines: all})
}
