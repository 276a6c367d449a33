package kube

import (
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
	"github.com/kubesynth/kubesynth/internal/tokens"
	"github.com/kubesynth/kubesynth/kubernetes/persistentvolumeclaimv1"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/volume"
)

// VolumeOption is a setting of a [Scratch], a [Claim], a [SharedClaim] or a [HostPath].
type VolumeOption string

// The options without a value.
const (
	// ManyNodes lets the pods of several nodes mount a claim at once, if its class can do that. OnePod lets only one pod.
	ManyNodes VolumeOption = "ManyNodes"
	OnePod    VolumeOption = "OnePod"
	// InMemory keeps a Scratch in memory, where it counts against the container's limit.
	InMemory VolumeOption = "InMemory"
	// Writable lets the container write to a HostPath.
	Writable VolumeOption = "Writable"
)

// Class gives a claim a storage class in place of the cluster's default.
func Class(name string) VolumeOption { return VolumeOption("Class=" + name) }

// Size limits a Scratch, as in "1Gi". A pod that writes more is evicted.
func Size(amount string) VolumeOption { return VolumeOption("Size=" + amount) }

// optionsOf returns the values of some options by name, and refuses those that a volume does not take.
func optionsOf(t cursor, options []VolumeOption, volume string, takes ...string) (values map[string]*string) {
	for _, option := range options {
		switch name, value, _ := strings.Cut(string(option), "="); {
		case !slices.Contains(takes, name):
			t.refuse(plugin.KubeArgument, name, "is no option of a "+volume, "It takes "+strings.Join(takes, ", ")+".")
		case values[name] != nil && *values[name] != tokens.Literal(value):
			t.refuse(plugin.KubeArgument, name, "is given twice", "Remove one of them.")
		default:
			put(&values, name, tf.Literal(value))
		}
	}
	return values
}

// Scratch returns an empty, writable folder that lasts as long as its pod. To share one between
// containers, mount the same value in each.
func Scratch(options ...VolumeOption) Volume { return &scratch{slices.Clone(options)} }

// Claim returns storage of which each pod of a [StatefulSet] gets its own, and which outlasts the
// StatefulSet. Only kubesynth deploy can make it grow. For other workloads, see [Namespace.SharedClaim].
func Claim(name, size string, options ...VolumeOption) Volume {
	return claimTemplate{name, size, slices.Clone(options)}
}

// Token returns a folder with the file "token": a token of the pod's service account for an
// audience, such as a cloud's identity service. It is renewed every hour.
func Token(audience string) Volume { return token(audience) }

// HostPath returns a path of the node, which is read-only by default. Only a [Privileged] namespace admits it.
func HostPath(path string, options ...VolumeOption) Volume {
	return hostPath{path, slices.Clone(options)}
}

// SharedClaim is a handle to a PersistentVolumeClaim, which all pods that mount it share.
type SharedClaim struct {
	Object[*persistentvolumeclaimv1.PersistentVolumeClaimV1Config, *persistentvolumeclaimv1.PersistentVolumeClaimV1]
}

// SharedClaim declares a claim. By default it has the default storage class, and the pods of one node can mount it at a time.
// It is guarded: see [AllowDataLoss] and [Forget].
func (ns Namespace) SharedClaim(name, size string, options ...VolumeOption) SharedClaim {
	defer lock()()
	t := ns.declare("SharedClaim", "PersistentVolumeClaim", name)
	t.maps("Spec.Resources.Requests"+entry("storage")+"=size", "Spec.StorageClassName=Class")
	return SharedClaim{create(t.object, persistentvolumeclaimv1.NewPersistentVolumeClaimV1, &persistentvolumeclaimv1.PersistentVolumeClaimV1Config{
		Metadata:       t.object.metadata(),
		Spec:           claimSpec(t.in("options"), size, options),
		WaitUntilBound: new(false), // Most classes bind a claim only for a pod, which Terraform would create after the wait.
	})}
}

// ExistingClaim returns a handle to a claim that something else creates.
func (ns Namespace) ExistingClaim(name string) (handle SharedClaim) {
	defer lock()()
	handle.object = ns.external("ExistingClaim", "PersistentVolumeClaim", name)
	return handle
}

func claimSpec(t cursor, size string, options []VolumeOption) *volume.ClaimSpec {
	values, mode := optionsOf(t, options, "claim", "Class", "ManyNodes", "OnePod"), "ReadWriteOnce"
	switch {
	case values["ManyNodes"] != nil && values["OnePod"] != nil:
		t.refuse(plugin.KubeArgument, "OnePod", "contradicts ManyNodes", "Remove one of them.")
	case values["ManyNodes"] != nil:
		mode = manyNodes
	case values["OnePod"] != nil:
		mode = "ReadWriteOncePod"
	}
	spec := &volume.ClaimSpec{AccessModes: tf.List(mode), Resources: &volume.ClaimResources{Requests: textMap(map[string]string{"storage": size})}}
	if class := values["Class"]; class != nil && *class != "" {
		spec.StorageClassName = class
	}
	return spec
}

const manyNodes = "ReadWriteMany"
