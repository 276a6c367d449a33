package tftest_test

import (
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/tftest"
)

func TestAMisspeltTypeIsNeverLacking(t *testing.T) {
	stack := tftest.Synth(t, func(app cdktf.App) {
		provider.NewKubernetesProvider(cdktf.NewTerraformStack(app, new("main")), new("kubernetes"), nil)
	})
	for address, says := range map[string]string{
		"kubernetes_deploymnt_v1":     `did you mean "kubernetes_deployment_v1"?`,
		"kubernetes_deploymnt_v1.web": `did you mean "kubernetes_deployment_v1"?`,
		"data.kubernetes_secrets_v1":  `did you mean "data.kubernetes_secret_v1"?`,
		"kubernetes_anything_at_all":  "its provider has no type kubernetes_anything_at_all",
	} {
		assert.Contains(t, failure(t, func(t testing.TB) bool { return stack.Lacks(t, address, nil) }), says)
		assert.Contains(t, failure(t, func(t testing.TB) bool { return stack.HasCount(t, address, 0) }), says)
	}
	assert.Contains(t, failure(t, func(t testing.TB) bool { return stack.Objects().Lacks(t, "deploymnt", nil) }), `did you mean "Deployment"?`)

	for _, address := range []string{"kubernetes_deployment", "kubernetes_pod_security_policy", "data.kubernetes_nodes", "google_anything", "variable.a", "data"} {
		stack.Lacks(t, address, nil)
	}
	stack.Objects().Lacks(t, "Route", nil)
	stack.Objects().Lacks(t, `Deployment["shop/web"]`, nil)
}
