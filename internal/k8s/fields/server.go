package fields

import (
	"encoding/json"

	"github.com/kubesynth/kubesynth/internal/k8s/syntax"
)

const (
	rbacGroup     = "rbac.authorization.k8s.io"
	everyPod      = `{"type": "Percent", "value": 100, "periodSeconds": 15}`
	fourPods      = `{"type": "Pods", "value": 4, "periodSeconds": 15}`
	cpuPercentage = `80`
)

// serverDefaults has what the API server gives a field that is not set, by API type and field, as JSON in the
// API's spelling. It lists the fields for which the provider has no default, or another, or keeps the last value.
var serverDefaults = map[string]string{
	"apps.DaemonSetUpdateStrategy.rollingUpdate":                `{"maxSurge": 0, "maxUnavailable": 1}`,
	"apps.DaemonSetUpdateStrategy.type":                         `"RollingUpdate"`,
	"apps.DeploymentStrategy.rollingUpdate":                     `{"maxSurge": "25%", "maxUnavailable": "25%"}`,
	"apps.DeploymentStrategy.type":                              `"RollingUpdate"`,
	"apps.StatefulSetSpec.persistentVolumeClaimRetentionPolicy": `{"whenDeleted": "Retain", "whenScaled": "Retain"}`,
	"apps.StatefulSetSpec.podManagementPolicy":                  `"OrderedReady"`,
	"apps.StatefulSetSpec.revisionHistoryLimit":                 `10`,

	"autoscaling.HorizontalPodAutoscalerBehavior.scaleDown":                  `{"selectPolicy": "Max", "policies": [` + everyPod + `]}`,
	"autoscaling.HorizontalPodAutoscalerBehavior.scaleUp":                    `{"selectPolicy": "Max", "policies": [` + fourPods + `, ` + everyPod + `]}`,
	"autoscaling.HorizontalPodAutoscalerSpec.targetCPUUtilizationPercentage": cpuPercentage,
	"autoscaling.HorizontalPodAutoscalerSpec.metrics": `[{"type": "Resource",
		"resource": {"name": "cpu", "target": {"type": "Utilization", "averageUtilization": ` + cpuPercentage + `}}}]`,

	"batch.JobSpec.completionMode":                     `"NonIndexed"`,
	"core.AzureDiskVolumeSource.kind":                  `"Shared"`,
	"core.ClientIPConfig.timeoutSeconds":               `10800`,
	"core.ConfigMapVolumeSource.defaultMode":           `420`,
	"core.Container.terminationMessagePolicy":          `"File"`,
	"core.DownwardAPIVolumeSource.defaultMode":         `420`,
	"core.HTTPGetAction.path":                          `"/"`,
	"core.PersistentVolumeClaimSpec.volumeMode":        `"Filesystem"`,
	"core.PodSpec.dnsPolicy":                           `"ClusterFirst"`,
	"core.PodSpec.restartPolicy":                       `"Always"`,
	"core.PodSpec.schedulerName":                       `"default-scheduler"`,
	"core.PodSpec.serviceAccountName":                  `"` + DefaultAccount + `"`,
	"core.PodSpec.terminationGracePeriodSeconds":       `30`,
	"core.ProjectedVolumeSource.defaultMode":           `420`,
	"core.RBDPersistentVolumeSource.keyring":           `"/etc/ceph/keyring"`,
	"core.RBDVolumeSource.keyring":                     `"/etc/ceph/keyring"`,
	"core.SecretVolumeSource.defaultMode":              `420`,
	"core.ServiceSpec.externalTrafficPolicy":           `"Cluster"`,
	"core.ServiceSpec.internalTrafficPolicy":           `"Cluster"`,
	"core.ServiceSpec.ipFamilyPolicy":                  `"SingleStack"`,
	"networking.IngressClassParametersReference.scope": `"Cluster"`,
	"rbac.RoleRef.apiGroup":                            `"` + rbacGroup + `"`,
	"storage.CSIDriverSpec.attachRequired":             `true`,
}

// derivedDefaults are those that follow from another field of the same struct, whose value is nil if it is not set.
var derivedDefaults = map[string]struct {
	sibling string
	from    func(any) any
}{
	"batch.JobSpec.podReplacementPolicy": {"podFailurePolicy", func(policy any) any {
		if policy != nil {
			return "Failed"
		}
		return "TerminatingOrFailed"
	}},
	"core.Container.imagePullPolicy": {"image", func(image any) any {
		name, _ := image.(string)
		return syntax.DefaultPullPolicy(name)
	}},
	"core.ServicePort.targetPort": {"port", func(port any) any { return port }},
	"rbac.Subject.apiGroup": {"kind", func(kind any) any {
		if kind == "ServiceAccount" {
			return nil
		}
		return rbacGroup
	}},
}

// DefaultSibling returns the API name of the field from which a field's default follows, or "".
// A key is an API type and a field, as in "core.Container.imagePullPolicy".
func DefaultSibling(key string) string { return derivedDefaults[key].sibling }

// ServerDefault returns what the API server gives a field that is not set, as JSON data, or nil.
// It needs the value of the field's [DefaultSibling], if there is one.
func ServerDefault(key string, sibling any) any {
	if derived, ok := derivedDefaults[key]; ok {
		return derived.from(sibling)
	}
	if serverDefaults[key] == "" {
		return nil
	}
	return FixedDefault[any](key)
}

// FixedDefault is [ServerDefault] in the field's Go type. It panics unless the table has a default that follows from no other field.
func FixedDefault[T any](key string) (value T) {
	if err := json.Unmarshal([]byte(serverDefaults[key]), &value); err != nil {
		panic("kubesynth: the default of " + key + ": " + err.Error())
	}
	return value
}
