package generator_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/generator"
	"github.com/kubesynth/kubesynth/internal/k8s"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

func TestBothKubernetesVersionsShareTheSameTypes(t *testing.T) {
	sharedTypes := func(provider testbed.Provider) []string {
		files, err := generator.Provider(testbed.Schema(t, provider), generator.ProviderOptions{
			Source: provider.Source(), Version: provider.Version, ImportPath: "example.com/app", Profile: k8s.Profile(provider.Source()),
		})
		require.NoError(t, err)
		var aliases []string
		for _, name := range slices.Sorted(maps.Keys(files)) {
			if strings.HasSuffix(name, "v1/aliases.gen.go") {
				_, declarations, _ := strings.Cut(string(files[name]), "type (")
				aliases = append(aliases, strings.Split(strings.ReplaceAll(declarations, " ", ""), "\n")...)
			}
		}
		return aliases
	}
	legacy, current := sharedTypes(testbed.LegacyKubernetes), sharedTypes(testbed.Kubernetes)
	assert.Contains(t, legacy, "\tCronJobV1SpecJobTemplateSpecTemplateSpec=podspec.PodSpec")
	assert.Empty(t, slices.DeleteFunc(legacy, func(alias string) bool { return slices.Contains(current, alias) }))
}

func testLegacyKubernetes(t *testing.T, app userApp) {
	workspace := initialized(t, app.synth(t, "legacy", asJSON))
	workspace.Validate()
	assert.Contains(t, workspace.Run("version"), "kubernetes v"+testbed.LegacyKubernetes.Version)

	_, err := app.trySynth(t, "legacy-refused", asJSON)
	require.ErrorContains(t, err, `main/cron: Spec.JobTemplate.Spec.Template.Spec.RestartPolicy "Always"`)
	assert.NotContains(t, err.Error(), "main/pod")
}

func testEphemeral(t *testing.T, app userApp) {
	cluster := testbed.StartCluster(t)
	cluster.Kubectl(t, "create", "serviceaccount", "ci")
	for _, as := range []format{asJSON, asHCL} {
		workspace := initialized(t, app.synth(t, "ephemeral", as))
		workspace.Connect(cluster)
		workspace.Apply()

		var secret struct{ Data map[string][]byte }
		cluster.Get(t, "/api/v1/namespaces/default/secrets/ci-token", &secret)
		token := string(secret.Data["token"])
		require.Len(t, strings.Split(token, "."), 3, "the secret holds a JSON Web Token")
		assert.NotContains(t, workspace.Run("state", "pull"), token)
		workspace.Destroy()
	}
}

func testFunctions(t *testing.T, app userApp) {
	for _, as := range []format{asJSON, asHCL} {
		assert.JSONEq(t, `{
			"script": "echo \"${HOME}\"",
			"second": "ConfigMap",
			"encoded": "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: first\n"
		}`, appliedOutputs(t, app.synth(t, "functions", as)), as)
	}
}
