package testbed_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

// verdict keeps the first way in which the test bed tried to end a test.
type verdict struct {
	*testing.T
	first string
}

func (v *verdict) Fatalf(format string, args ...any) { v.note("fail: " + fmt.Sprintf(format, args...)) }
func (v *verdict) Skipf(format string, args ...any)  { v.note("skip: " + fmt.Sprintf(format, args...)) }

func (v *verdict) note(text string) {
	if v.first == "" {
		v.first = text
	}
}

func TestMissingToolSkipsExceptInCI(t *testing.T) {
	t.Setenv("CI", "")
	local := &verdict{T: t}
	testbed.Missing(local, "abacus")
	assert.Equal(t, "skip: abacus is not installed: run `make tools`, which needs micromamba", local.first)

	t.Setenv("CI", "true")
	inCI := &verdict{T: t}
	testbed.Missing(inCI, "abacus")
	assert.Contains(t, inCI.first, "fail: abacus is not installed")
}

func TestEnvLeavesOutPersonalSettings(t *testing.T) {
	personal := []string{
		"KUBE_HOST", "KUBECONFIG", "TF_CLI_CONFIG_FILE", "TF_VAR_region", "TERRAFORM_BINARY_NAME",
		"GOOGLE_APPLICATION_CREDENTIALS", "GCLOUD_PROJECT", "CLOUDSDK_CONFIG", "HELM_KUBEAPISERVER", "HELM_CONFIG_HOME",
	}
	for _, name := range personal {
		t.Setenv(name, "mine")
	}
	env := testbed.Env(t)
	for _, name := range personal {
		assert.NotContains(t, env, name+"=mine")
	}
}

func TestEnvNamesGoogleCredentialsThatDoNotExist(t *testing.T) {
	const prefix = "GOOGLE_APPLICATION_CREDENTIALS="
	env := testbed.Env(t)
	i := slices.IndexFunc(env, func(variable string) bool { return strings.HasPrefix(variable, prefix) })
	require.NotEqual(t, -1, i)
	file := strings.TrimPrefix(env[i], prefix)
	assert.NotEmpty(t, file)
	assert.NoFileExists(t, file)
}
