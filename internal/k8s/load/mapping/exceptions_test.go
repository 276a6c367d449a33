package mapping

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/k8s/catalog"
	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
)

func TestTheTableNamesRealFields(t *testing.T) {
	for apiType, row := range exceptions {
		for name := range row.fields {
			assert.True(t, slices.ContainsFunc(object.Fields(apiType), func(f object.Field) bool { return f.Name == name }), "%v has no %s", apiType, name)
		}
	}
}

func TestEveryVersionedResourceHasAKind(t *testing.T) {
	covered := map[string]bool{"kubernetes_default_service_account_v1": true}
	for _, row := range exceptions {
		covered[row.resource] = true
	}
	for name := range catalog.Resources {
		if strings.HasSuffix(name, "_v1") || strings.HasSuffix(name, "_v2") {
			assert.True(t, covered[name], name)
		}
	}
}

// terraformOnly matches the arguments that no API field stands behind.
var terraformOnly = regexp.MustCompile(`^\w+\.(id|timeouts|wait_\w+|target_state|auto_approve|\w+_wo|\w+_wo_revision)$` +
	`|\.volume\.(local|azure_file\.secret_namespace|\w+\.secret_ref\.namespace)$` +
	`|_v2\.spec\.target_cpu_utilization_percentage$`)

// TestEveryArgumentIsReached catches a field that the provider spells in a way that we do not infer,
// and a pair of types that convert cannot join.
func TestEveryArgumentIsReached(t *testing.T) {
	var walk func(apiType reflect.Type, plan *schema.Struct, path string)
	walk = func(apiType reflect.Type, plan *schema.Struct, path string) {
		unreached := map[string]bool{}
		for _, field := range plan.Fields {
			unreached[field.Name] = true
		}
		for _, l := range links(apiType, plan) {
			if l.target == nil {
				continue
			}
			if l.under != "" && unreached[l.under] {
				delete(unreached, l.under)
				for _, field := range plan.Field(l.under).Type.Innermost().Fields {
					unreached[field.Name] = true
				}
			}
			delete(unreached, l.target.Name)

			inner, at := l.api.Type, path+"."+l.target.Name
			for inner.Kind() == reflect.Pointer || inner.Kind() == reflect.Slice {
				inner = inner.Elem()
			}
			leaf := l.target.Type
			for leaf.Kind == schema.List {
				leaf = leaf.Elem
			}
			switch leaf.Kind {
			case schema.Object:
				walk(inner, leaf.Struct, at)
			case schema.Number:
				assert.True(t, reflect.Zero(inner).CanInt(), at)
			case schema.Bool:
				assert.Equal(t, reflect.Bool, inner.Kind(), at)
			case schema.Map:
				assert.Equal(t, reflect.Map, inner.Kind(), at)
			default:
				assert.False(t, object.IsNested(inner) || inner.Kind() == reflect.Map, at)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(unreached)) {
			assert.Regexp(t, terraformOnly, path+"."+name)
		}
	}
	for apiType, row := range exceptions {
		if row.resource != "" {
			walk(apiType, planOf(row.resource), row.resource)
		}
	}
}
