package fields

import (
	"path"
	"reflect"
	"strings"
)

// Exception is what neither schema says about an API field. Its values are bool, int64, string,
// []any and map[string]any.
type Exception struct {
	// Rename is the Terraform name, where that is neither the same letters nor, for a block, their singular.
	Rename string
	// Octal marks a number that the provider takes as octal text.
	Octal bool

	// Fill is the Terraform value that has the effect of leaving the field unset in YAML.
	Fill any
	// FillInside is Fill for the attributes of a block, in this place only.
	FillInside map[string]any
	// Neutral is a value that means the same as unset.
	Neutral any
	// EmptyIsUnset marks a block that means nothing when empty, and that the provider does not read back.
	EmptyIsUnset bool
	// Idle marks a field that has no effect in those places where the provider lacks it.
	Idle bool
	// Unsendable is a value with a meaning of its own that the provider refuses or loses.
	Unsendable any
	// Only lists the values that the provider takes, where the API takes more.
	Only []any
}

// ExceptionOf returns the exception for a field of an API struct, which TypeName names.
func ExceptionOf(apiType, field string) Exception { return exceptions[apiType][field] }

// TypeName names an API struct in all its versions, as in "core.PodSpec".
func TypeName(t reflect.Type) string {
	if !strings.HasPrefix(t.PkgPath(), "k8s.io/") {
		return t.Name()
	}
	return path.Base(path.Dir(t.PkgPath())) + "." + t.Name()
}

// HiddenTolerations are the keys of those that the provider leaves out when it reads a Pod.
var HiddenTolerations = []string{
	"node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable", "node.kubernetes.io/unschedulable", "node.kubernetes.io/memory-pressure",
	"node.kubernetes.io/disk-pressure", "node.kubernetes.io/network-unavailable", "node.kubernetes.io/pid-pressure",
}

// IsExtraLevel reports whether a block is one that only Terraform has, around fields of its parent.
func IsExtraLevel(subject, field string) bool { return extraLevels[Kind(subject)] == field }

var extraLevels = map[string]string{
	"persistent_volume.spec": "persistent_volume_source",
	"validating_admission_policy.spec.match_constraints.object_selector": "label_selector",
}

var (
	fileMode     = Exception{Octal: true}
	emptyIsUnset = Exception{EmptyIsUnset: true}
	zeroIsLost   = Exception{Unsendable: int64(0)}
	quotaScope   = Exception{Only: []any{"Terminating", "NotTerminating", "BestEffort", "NotBestEffort", "PriorityClass"}}
)

// exceptions is by API struct and field. Spaces separate names.
var exceptions = spread(map[string]map[string]Exception{
	// Pod templates of Jobs have no namespace in the provider, and Kubernetes ignores it there.
	"meta.ObjectMeta": {"namespace": {Idle: true}},

	// Workloads.
	"apps.DaemonSetSpec": {"updateStrategy": {Rename: "strategy"}},
	"apps.StatefulSetSpec": {
		"revisionHistoryLimit": {Fill: int64(10), Unsendable: int64(0)},
		"serviceName":          {Fill: ""},
		"ordinals":             {Neutral: map[string]any{"start": int64(0)}},
	},
	"batch.CronJobSpec": {"startingDeadlineSeconds": zeroIsLost},
	"batch.JobSpec":     {"activeDeadlineSeconds completions": zeroIsLost, "suspend": {Neutral: false}},

	// Pods and containers.
	"core.PodSpec": {
		"affinity dnsConfig": emptyIsUnset,
		"securityContext":    {EmptyIsUnset: true, Neutral: map[string]any{"runAsNonRoot": false}},
		"hostUsers":          {Neutral: true},
		"setHostnameAsFQDN":  {Neutral: false},
		"preemptionPolicy":   {Neutral: "PreemptLowerPriority"},
	},
	"core.Affinity":           {"nodeAffinity podAffinity podAntiAffinity": emptyIsUnset},
	"core.PodSecurityContext": {"seLinuxOptions": emptyIsUnset, "supplementalGroupsPolicy": {Neutral: "Merge"}},
	"core.Sysctl":             {"value": {Fill: ""}},
	"core.Container":          {"lifecycle securityContext": emptyIsUnset},
	"core.SecurityContext":    {"capabilities seLinuxOptions": emptyIsUnset, "procMount": {Neutral: "Default"}},
	"core.ContainerPort":      {"protocol": {Unsendable: "SCTP"}},
	"core.HTTPGetAction":      {"path": {Fill: "/"}},
	"core.VolumeMount":        {"recursiveReadOnly": {Neutral: "Disabled"}},

	// Volumes.
	"core.SecretVolumeSource": {"defaultMode": fileMode},
	"core.ConfigMapVolumeSource core.DownwardAPIVolumeSource core.ProjectedVolumeSource": {"defaultMode": fileMode},

	"core.KeyToPath core.DownwardAPIVolumeFile": {"mode": fileMode},
	"core.EmptyDirVolumeSource":                 {"medium": {Only: []any{"Memory", "HugePages", "HugePages-2Mi", "HugePages-1Gi"}}},
	"core.AzureDiskVolumeSource":                {"diskURI": {Rename: "data_disk_uri"}, "cachingMode": {Fill: "ReadWrite"}, "fsType": {Fill: "ext4"}},

	"core.GlusterfsVolumeSource core.GlusterfsPersistentVolumeSource": {"endpoints": {Rename: "endpoints_name"}},
	"core.RBDVolumeSource core.RBDPersistentVolumeSource": {
		"monitors": {Rename: "ceph_monitors"}, "image": {Rename: "rbd_image"}, "pool": {Rename: "rbd_pool"},
		"user": {Rename: "rados_user"},
	},

	// Storage.
	// The provider would put a StatefulSet's claim templates in the namespace "default".
	"core.PersistentVolumeClaim":     {"metadata": {FillInside: map[string]any{"namespace": ""}}},
	"core.PersistentVolumeClaimSpec": {"storageClassName": {Unsendable: ""}},
	"storage.StorageClass":           {"provisioner": {Rename: "storage_provisioner"}, "allowVolumeExpansion": {Fill: false}},
	"storage.CSIDriverSpec": {
		"volumeLifecycleModes": {Fill: []any{"Persistent"}},
		"fsGroupPolicy":        {Neutral: "ReadWriteOnceWithFSType"},
		"requiresRepublish seLinuxMount storageCapacity": {Neutral: false},
	},

	// Configuration and identity.
	"core.Secret": {"stringData": {Rename: "data"}, "data": {Rename: "binary_data"}},

	"rbac.Subject core.ObjectReference": {"namespace": {Fill: ""}},

	// Networking.
	"discovery.EndpointPort": {"protocol": {Neutral: "TCP"}},

	// Scaling and quotas.
	"policy.PodDisruptionBudgetSpec":          {"unhealthyPodEvictionPolicy": {Neutral: "IfHealthyBudget"}},
	"core.ResourceQuotaSpec":                  {"scopes": quotaScope},
	"core.ScopedResourceSelectorRequirement":  {"scopeName": quotaScope},
	"autoscaling.HorizontalPodAutoscalerSpec": {"minReplicas": zeroIsLost, "behavior": emptyIsUnset},
	"autoscaling.HPAScalingRules":             {"selectPolicy": {Fill: "Max"}},

	// Admission.
	"admissionregistration.MutatingWebhook admissionregistration.ValidatingWebhook admissionregistration.MatchResources": {
		"namespaceSelector objectSelector": emptyIsUnset,
	},
	"admissionregistration.ValidatingAdmissionPolicySpec": {"failurePolicy": {Fill: "Fail"}, "auditAnnotations": {Fill: []any{}}},
	"admissionregistration.Validation":                    {"message": {Fill: ""}},
})
