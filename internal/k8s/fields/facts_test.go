package fields_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/internal/gen/profile"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

func TestKind(t *testing.T) {
	for subject, kind := range map[string]string{
		"podspec.Container":                                 "podspec.Container",
		"kubernetes_service_v1.spec.port":                   "service.spec.port",
		"kubernetes_daemonset.spec":                         "daemon_set.spec",
		"kubernetes_horizontal_pod_autoscaler_v2beta2.spec": "horizontal_pod_autoscaler.spec",
		"kubernetes_config_map_v1_data":                     "config_map_v1_data",
		"data.kubernetes_secret_v1":                         "data.secret",
	} {
		assert.Equal(t, kind, fields.Kind(subject))
	}
}

func TestFacts(t *testing.T) {
	assert.Equal(t, profile.Facts{Enum: []string{"Allow", "Forbid", "Replace"}, Default: `"Allow"`}, fields.Facts("kubernetes_cron_job.spec", "concurrency_policy"))
	assert.Equal(t, profile.Facts{Default: `"default"`}, fields.Facts("meta.Metadata", "namespace"))
	assert.Zero(t, fields.Facts("volume.ClaimSpec", "resources"))
	assert.Zero(t, fields.Facts("data.kubernetes_secret_v1", "type"))
}
