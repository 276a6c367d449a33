package mapping

import (
	"reflect"
	"strings"
	"sync"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
)

// A link joins a field of an API struct to its place in a Terraform block.
type link struct {
	api object.Field
	field
	// target is nil when the provider lacks the field.
	target *schema.Field
	// under names the block between the two, where the provider has an extra level.
	under string
}

type linkKey struct {
	apiType reflect.Type
	plan    *schema.Struct
}

var linkCache sync.Map

func links(apiType reflect.Type, plan *schema.Struct) []link {
	if known, ok := linkCache.Load(linkKey{apiType, plan}); ok {
		return known.([]link)
	}
	var all []link
	for _, api := range object.Fields(apiType) {
		l := link{api: api, field: exceptions[apiType].fields[api.Name]}
		outer, inner, nested := strings.Cut(l.name, ".")
		switch group := spelledLike(plan, api.Inline); {
		case nested:
			l.under, l.target = outer, plan.Field(outer).Type.Innermost().Field(inner)
		case l.name != "":
			l.target = plan.Field(l.name)
		case group != nil:
			l.under, l.target = group.Name, infer(group.Type.Innermost(), api.Name)
		default:
			l.target = infer(plan, api.Name)
		}
		all = append(all, l)
	}
	linkCache.Store(linkKey{apiType, plan}, all)
	return all
}

// infer finds the Terraform field for a name in YAML. The provider names most blocks in the singular.
func infer(plan *schema.Struct, name string) *schema.Field {
	if field := spelledLike(plan, name); field != nil {
		return field
	}
	for _, ending := range [][2]string{{"s", ""}, {"es", ""}, {"ies", "y"}} {
		stem, plural := strings.CutSuffix(name, ending[0])
		if field := spelledLike(plan, stem+ending[1]); plural && field != nil && field.Block {
			return field
		}
	}
	return nil
}

// spelledLike ignores case and underscores, since the two sides split acronyms differently.
func spelledLike(plan *schema.Struct, name string) *schema.Field {
	for _, field := range plan.Fields {
		if strings.EqualFold(strings.ReplaceAll(field.Name, "_", ""), name) {
			return field
		}
	}
	return nil
}
