package parity

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/core/hcl"
	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

func TestOfficialBindingsGiveTheHCLThatTheirSchemaWould(t *testing.T) {
	t.Parallel()
	node := testbed.Command(t, "", "node", "testdata/outlines.js", testbed.Root(t, "internal", "core", "bridge", "module"), t.TempDir())
	node.Env = append(node.Env, "NODE_PATH="+filepath.Join(testbed.NPM(t), "node_modules"))
	var sent struct {
		Configuration object
		Outlines      map[string]hcl.Outline
	}
	require.NoError(t, json.Unmarshal([]byte(testbed.Run(t, node)), &sent))

	plans := map[string]*schema.Struct{}
	for _, s := range subjects {
		plans[s.String()] = s.configType().Struct
	}
	want, err := hcl.File(sent.Configuration, hcl.Schemas{Plans: plans})
	require.NoError(t, err)
	got, err := hcl.File(sent.Configuration, hcl.Schemas{Outlines: sent.Outlines})
	require.NoError(t, err)
	assert.Equal(t, want, got)
	assert.Contains(t, got, "resources {\n")
	assert.Contains(t, got, "ingress = []\n")
}
