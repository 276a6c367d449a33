package fields

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEachServerDefaultBelongsToAField(t *testing.T) {
	known := map[string]bool{}
	for _, resource := range Resources {
		if resource.Type != ManifestType {
			walk(resource.Root(), func(block *Block, field *Field) { known[block.APIType+"."+field.API.Name] = true })
		}
	}
	for key := range serverDefaults {
		assert.True(t, known[key], key)
		assert.NotNil(t, ServerDefault(key, nil), key)
	}
	for key := range derivedDefaults {
		assert.True(t, known[key], key)
	}
}

func TestDefaultsThatFollowFromASibling(t *testing.T) {
	assert.Equal(t, "Always", ServerDefault("core.Container.imagePullPolicy", "nginx"))
	assert.Equal(t, "IfNotPresent", ServerDefault("core.Container.imagePullPolicy", "nginx:1"))
	assert.Equal(t, "rbac.authorization.k8s.io", ServerDefault("rbac.Subject.apiGroup", "Group"))
	assert.Nil(t, ServerDefault("rbac.Subject.apiGroup", "ServiceAccount"))
}

func TestABuiltInObjectIsOnlyInItsNamespace(t *testing.T) {
	assert.Equal(t, []string{"kubernetes"}, BuiltInNames("", "Service", "default"))
	assert.Empty(t, BuiltInNames("", "Service", "shop"))
	assert.Equal(t, []string{"kube-root-ca.crt"}, BuiltInNames("", "ConfigMap", "shop"))
}
