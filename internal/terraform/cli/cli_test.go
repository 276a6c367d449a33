package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

func TestProviderSchemaResolvesAConstraint(t *testing.T) {
	for _, engine := range []testbed.Engine{testbed.Terraform, testbed.OpenTofu} {
		t.Run(string(engine), func(t *testing.T) {
			testbed.Mirror(t, testbed.LegacyKubernetes)
			testbed.Setenv(t)
			t.Setenv(binaryVariable, testbed.Tool(t, string(engine)))
			// These belong to the user's own project.
			data := t.TempDir()
			t.Setenv("TF_DATA_DIR", data)
			t.Setenv("TF_CLI_ARGS_init", "-backend-config=missing.hcl")

			schema, version, err := ProviderSchema(t.Context(), "hashicorp/kubernetes", "~> 2.0")
			require.NoError(t, err)
			assert.Equal(t, "2.38.0", version)
			assert.Contains(t, schema.ResourceSchemas, "kubernetes_cron_job_v1")
			written, err := os.ReadDir(data)
			require.NoError(t, err)
			assert.Empty(t, written)
		})
	}
}

func TestReadSchemaFile(t *testing.T) {
	const whole = `{"format_version": "1.0", "provider_schemas": {
		"registry.opentofu.org/acme/widgets": {"resource_schemas": {"widgets_gear": {"block": {}}}},
		"a.example.com/acme/twice": {}, "b.example.com/acme/twice": {}}}`
	file := filepath.Join(t.TempDir(), "schema.json")

	testbed.WriteFile(t, file, "\uFEFF"+whole)
	schema, err := ReadSchemaFile(file, "Acme/Widgets")
	require.NoError(t, err)
	assert.Contains(t, schema.ResourceSchemas, "widgets_gear")

	for _, test := range []struct{ text, source, want string }{
		{whole, "acme/gadgets", "no schema for acme/gadgets, only for a.example.com/acme/twice"},
		{whole, "acme/twice", "give the source with its host"},
		{whole[:90], "acme/widgets", "is not a whole provider schema: unexpected end of JSON input"},
		{"{}", "acme/widgets", "format version is missing"},
		{"null", "acme/widgets", "format version is missing"},
		{`{"format_version": "1.0"}`, "acme/widgets", "nor for any other provider"},
		{`{"provider_schemas": {"a": {"provider": {"block": {"attributes": {"x": {"type": ["object", {}, ["y"]]}}}}}}}`, "a", "is not a whole provider schema"},
	} {
		testbed.WriteFile(t, file, test.text)
		_, err := ReadSchemaFile(file, test.source)
		assert.ErrorContains(t, err, test.want)
	}
}
