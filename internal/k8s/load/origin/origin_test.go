package origin

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

func TestPathsInAConfigBecomeTheAPIs(t *testing.T) {
	for _, test := range []struct{ resource, inConfig, want string }{
		{"kubernetes_deployment_v1", "spec.template.spec.container[1].image", "spec.template.spec.containers[1].image"},
		{"kubernetes_pod_v1", `metadata.labels["a.b/c\"]"]`, `metadata.labels["a.b/c\"]"]`},
		{"kubernetes_pod_v1", "spec.container[0].liveness_probe.tcp_socket[0].port", "spec.containers[0].livenessProbe.tcpSocket.port"},
		{"kubernetes_pod_v1", "spec.volume[2].projected[0].sources[1].secret[0].items[3].key", "spec.volumes[2].projected.sources[1].secret.items[3].key"},
		{"kubernetes_persistent_volume_v1", "spec[0].persistent_volume_source.nfs.path", "spec.nfs.path"},
		{"kubernetes_storage_class_v1", "allowed_topologies.match_label_expressions[0].key", "allowedTopologies[0].matchLabelExpressions[0].key"},
		{"kubernetes_daemon_set_v1", "spec.strategy.type", "spec.updateStrategy.type"},
		{"kubernetes_daemon_set_v1", "wait_for_rollout", ""},
		{fields.ManifestType, `manifest["spec"]["ports"][0]["name"]`, "spec.ports[0].name"},
	} {
		inConfig, valid := tree.ParsePath(test.inConfig)
		require.True(t, valid, test.inConfig)
		path, inYAML := (&Origin{config: fields.ResourceOf(test.resource).Root()}).Written(inConfig)
		assert.Equal(t, test.want, path.String())
		assert.Equal(t, test.want != "", inYAML)
	}
}
