package defaults

import (
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/catalog"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

func TestEachDefaultFitsItsField(t *testing.T) {
	unseen := maps.Clone(written)
	var walk func(*fields.Block, reflect.Type)
	walk = func(block *fields.Block, goType reflect.Type) {
		for goType.Kind() != reflect.Struct {
			goType = goType.Elem()
		}
		for _, field := range block.Fields {
			if field.Terraform == nil {
				continue
			}
			goField, found := goType.FieldByName(field.Terraform.GoName)
			require.True(t, found, "%s.%s", goType, field.Terraform.GoName)
			if key := block.APIType + "." + field.API.Name; written[key] != nil {
				delete(unseen, key)
				_, err := defaultOf(key, field, goField.Type, "nginx")
				require.NoError(t, err, key)
			}
			if field.Child != nil {
				walk(field.Child, goField.Type)
			}
		}
	}
	for name, entry := range catalog.Resources {
		if slices.Contains(resources, name) {
			walk(fields.ResourceOf(name).Root(), entry.Config)
		}
	}
	assert.Empty(t, slices.Collect(maps.Keys(unseen)))
}

func TestADefaultThatWouldFollowFromAnExpressionIsLeftOut(t *testing.T) {
	type body = map[string]any
	for serviceType, want := range map[string][]string{
		"NodePort":     {"type", "internal_traffic_policy", "external_traffic_policy"},
		"ClusterIP":    {"type", "internal_traffic_policy"},
		"ExternalName": {"type"},
		"${var.type}":  {"type"},
	} {
		config := catalog.Resources["kubernetes_service_v1"].NewConfig()
		require.NoError(t, tree.Decode(body{"spec": body{"type": serviceType}}, config))
		assert.ElementsMatch(t, want, slices.Collect(maps.Keys(Written(config).ToTerraform()["spec"].(body))), serviceType)
		assert.Len(t, config.ToTerraform()["spec"], 1, "the given config stays as it is")
	}
}
