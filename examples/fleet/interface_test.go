package main

import (
	"os"
	"testing"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/terraform/module"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

func TestTheModuleHasTheReferenceInterface(t *testing.T) {
	text, err := os.ReadFile(testbed.Shared(t, "reference", "gke-hub-variables.tf"))
	require.NoError(t, err)
	reference, err := module.Parse(string(text))
	require.NoError(t, err)
	ours, err := module.Load("modules/fleet", "modules/fleet")
	require.NoError(t, err)

	require.Len(t, ours.Variables, len(reference.Variables))
	for i, want := range reference.Variables {
		got := ours.Variables[i]
		assert.Equal(t, []any{want.Name, want.Type, want.Required, want.Nullable}, []any{got.Name, got.Type, got.Required, got.Nullable})
		assert.Equal(t, want.Default.GoString(), got.Default.GoString(), want.Name)
		assert.Equal(t, nestedDefaults(want.Defaults), nestedDefaults(got.Defaults), want.Name)
	}
}

func nestedDefaults(defaults *typeexpr.Defaults) map[string]string {
	found := map[string]string{}
	if defaults == nil {
		return found
	}
	for name, value := range defaults.DefaultValues {
		found[name] = module.ValueSource(value)
	}
	for name, child := range defaults.Children {
		for path, value := range nestedDefaults(child) {
			found[name+"."+path] = value
		}
	}
	return found
}
