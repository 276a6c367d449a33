package tftest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	"github.com/kubesynth/kubesynth/podspec"
)

func TestAssertionsThatCouldMatchNothingFail(t *testing.T) {
	stack, _ := shop(t)
	const isPath = "kubernetes_pod_v1.web.spec.container is a path into kubernetes_pod_v1.web, not an address: use HasValue or LacksValue"
	for _, c := range []struct {
		assertion func(testing.TB) bool
		message   string
	}{
		{
			func(t testing.TB) bool {
				return stack.Lacks(t, "kubernetes_pod_v1", &podspec.Container{Name: new("app")})
			},
			"kubernetes_pod_v1 is configured by a *podv1.PodV1Config, not a *podspec.Container: start from that config, or use HasValue",
		},
		{
			func(t testing.TB) bool {
				return stack.Has(t, webPod, &configmapv1.ConfigMapV1Config{Metadata: named("web")})
			},
			"not a *configmapv1.ConfigMapV1Config",
		},
		{
			func(t testing.TB) bool {
				return stack.LacksValue(t, webPod+".spec.container[0].securityContext.privileged")
			},
			`kubernetes_pod_v1.web.spec.container can have no "securityContext": did you mean "security_context"?`,
		},
		{
			func(t testing.TB) bool { return stack.LacksValue(t, webPod+".spec.security_context.privileged") },
			`kubernetes_pod_v1.web.spec.security_context can have no "privileged". It can have: fs_group,`,
		},
		{
			func(t testing.TB) bool {
				return stack.Lacks(t, "kubernetes_pod_v1", data{"spec": data{"container": []any{data{"imgae": "shop:1"}}}})
			},
			`can have no "imgae": did you mean "image"?`,
		},
		{func(t testing.TB) bool { return stack.Has(t, webPod+".spec.container", nil) }, isPath},
		{func(t testing.TB) bool { return stack.Lacks(t, webPod+".spec.container", nil) }, isPath},
		{func(t testing.TB) bool { return stack.HasCount(t, webPod+".spec.container", 0) }, isPath},
	} {
		assert.Contains(t, failure(t, c.assertion), c.message)
	}

	stack.LacksValue(t, webPod+".spec.container[0].security_context.privileged")
	stack.LacksValue(t, webPod+`.metadata.labels["any.Key"]`)
	stack.LacksValue(t, webPod+".lifecycle.prevent_destroy")
	stack.Lacks(t, webPod, data{"count": 2, "spec": data{"dynamic": data{"container": data{}}}})
	stack.Lacks(t, "provider.kubernetes.west", nil)
}
