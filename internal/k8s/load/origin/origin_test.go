package origin

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/load/document"
)

func TestGoPathsBecomeTheAPIs(t *testing.T) {
	for _, test := range []struct{ resource, goPath, want string }{
		{"kubernetes_deployment_v1", "Spec.Template.Spec.Container[1].Image", "spec.template.spec.containers[1].image"},
		{"kubernetes_pod_v1", `Metadata.Labels["a.b/c\"]"]`, `metadata.labels["a.b/c\"]"]`},
		{"kubernetes_pod_v1", "Spec.Container[0].LivenessProbe.TcpSocket[0].Port", "spec.containers[0].livenessProbe.tcpSocket.port"},
		{"kubernetes_pod_v1", "Spec.Volume[2].Projected[0].Sources[1].Secret[0].Items[3].Key", "spec.volumes[2].projected.sources[1].secret.items[3].key"},
		{"kubernetes_persistent_volume_v1", "Spec[0].PersistentVolumeSource.Nfs.Path", "spec.nfs.path"},
		{"kubernetes_storage_class_v1", "AllowedTopologies.MatchLabelExpressions[0].Key", "allowedTopologies[0].matchLabelExpressions[0].key"},
		{"kubernetes_daemon_set_v1", "Spec.Strategy.Type", "spec.updateStrategy.type"},
		{"kubernetes_daemon_set_v1", "WaitForRollout", ""},
		{fields.ManifestType, `Manifest["spec"]["ports"][0]["name"]`, "spec.ports[0].name"},
	} {
		path, _ := apiPath(fields.ResourceOf(test.resource), test.goPath)
		assert.Equal(t, test.want, document.Path(path).String())
	}
}

func TestGoNamesInASentenceBecomeTheAPIs(t *testing.T) {
	_, blocks := apiPath(fields.ResourceOf("kubernetes_pod_v1"), "Spec.Volume[0].Secret")
	assert.Equal(t, `Name the Secret in secretName, not "SecretName". Items follow restartPolicy.`,
		withAPINames(`Name the Secret in SecretName, not "SecretName". Items follow RestartPolicy.`, blocks))
}
