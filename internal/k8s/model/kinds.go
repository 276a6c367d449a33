package model

import (
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// Kind is a kind of object in any version of its API group.
type Kind struct{ Group, Name string }

const (
	admission  = "admissionregistration.k8s.io"
	devices    = "resource.k8s.io"
	flows      = "flowcontrol.apiserver.k8s.io"
	networking = "networking.k8s.io"
	rbac       = "rbac.authorization.k8s.io"
	storage    = "storage.k8s.io"
)

// The kinds that rules ask for.
var (
	Autoscaler            = Kind{"autoscaling", "HorizontalPodAutoscaler"}
	Budget                = Kind{"policy", "PodDisruptionBudget"}
	Claim                 = Kind{"", "PersistentVolumeClaim"}
	ClusterRole           = Kind{rbac, "ClusterRole"}
	ConfigMap             = Kind{"", "ConfigMap"}
	CronJob               = Kind{"batch", "CronJob"}
	DaemonSet             = Kind{"apps", "DaemonSet"}
	Definition            = Kind{"apiextensions.k8s.io", "CustomResourceDefinition"}
	Deployment            = Kind{"apps", "Deployment"}
	Ingress               = Kind{networking, "Ingress"}
	Job                   = Kind{"batch", "Job"}
	LimitRange            = Kind{"", "LimitRange"}
	Namespace             = Kind{"", "Namespace"}
	NetworkPolicy         = Kind{networking, "NetworkPolicy"}
	Pod                   = Kind{"", "Pod"}
	PriorityClass         = Kind{"scheduling.k8s.io", "PriorityClass"}
	Quota                 = Kind{"", "ResourceQuota"}
	ReplicaSet            = Kind{"apps", "ReplicaSet"}
	ReplicationController = Kind{"", "ReplicationController"}
	Role                  = Kind{rbac, "Role"}
	RuntimeClass          = Kind{"node.k8s.io", "RuntimeClass"}
	Secret                = Kind{"", "Secret"}
	Service               = Kind{"", "Service"}
	ServiceAccount        = Kind{"", "ServiceAccount"}
	StatefulSet           = Kind{"apps", "StatefulSet"}
	StorageClass          = Kind{storage, "StorageClass"}
	Volume                = Kind{"", "PersistentVolume"}

	// Workloads stands for every kind that makes pods. A selector sees the labels of those pods.
	Workloads = Kind{Any, "pod"}
	// Custom stands for every kind that is not part of Kubernetes.
	Custom = Kind{Any, "custom resource"}
)

var (
	admissionPolicy = Kind{admission, "ValidatingAdmissionPolicy"}
	attributesClass = Kind{storage, "VolumeAttributesClass"}
	csiDriver       = Kind{storage, "CSIDriver"}
	deviceClass     = Kind{devices, "DeviceClass"}
	endpoints       = Kind{"", "Endpoints"}
	ingressClass    = Kind{networking, "IngressClass"}
	mutationPolicy  = Kind{admission, "MutatingAdmissionPolicy"}
	node            = Kind{"", "Node"}
	priorityLevel   = Kind{flows, "PriorityLevelConfiguration"}
	trustBundle     = Kind{"certificates.k8s.io", "ClusterTrustBundle"}
)

// ClusterWide reports whether a kind is known to live in no namespace.
func (k Kind) ClusterWide() bool {
	return fields.ClusterWide(k.Group, k.Name) || slices.Contains(customClusterWide, k)
}

// podTemplates gives, for each kind that makes pods, the path to their metadata and spec.
var podTemplates = map[Kind]string{
	Pod: "", CronJob: "spec.jobTemplate.spec.template.",
	DaemonSet: "spec.template.", Deployment: "spec.template.", Job: "spec.template.",
	ReplicaSet: "spec.template.", ReplicationController: "spec.template.", StatefulSet: "spec.template.",
}

// MakesPods reports whether a built-in kind has the name and is one of [Workloads].
func MakesPods(kind string) bool {
	for workload := range podTemplates {
		if strings.EqualFold(workload.Name, kind) {
			return true
		}
	}
	return false
}

// IsCustom reports whether a kind is not part of Kubernetes. It relies on a custom group having a dot. Some end in k8s.io, but have more parts than ours.
func (k Kind) IsCustom() bool {
	own, reserved := strings.CutSuffix(k.Group, ".k8s.io")
	return strings.Contains(own, ".") && (!reserved || k.Group != rbac && k.Group != flows)
}

// kindOf returns the zero Kind if either part is unknown.
func kindOf(apiVersion, kind *tree.Node) Kind {
	version, _ := apiVersion.Text()
	if name, _ := kind.Text(); name != "" && !apiVersion.IsUnknown() {
		return Kind{fields.Group(version), name}
	}
	return Kind{}
}

// IsClaimOf reports whether a claim has the name that a StatefulSet gives to one from its template.
func IsClaimOf(claim, template, set string) bool {
	ordinal, isMade := strings.CutPrefix(claim, template+"-"+set+"-")
	return isMade && ordinal != "" && strings.Trim(ordinal, "0123456789") == ""
}
