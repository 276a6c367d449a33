package updates

import (
	"cmp"
	"slices"

	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/merge"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/terraform/state"
)

// Action is what a plan does with a resource.
type Action uint8

// The actions.
const (
	Keep Action = iota
	Create
	Update
	Replace
	Delete
	// Forget takes a resource out of the state, and leaves its object in the cluster.
	Forget
)

// Change is what a plan does with one instance of a resource.
type Change struct {
	Address  string
	Slot     state.Slot
	Resource *fields.Resource
	// Provider is the provider's address, as in "kubernetes.prod". A plan does not give it for a
	// resource that has left the configuration.
	Provider string
	Action   Action
	// MovedFrom is the address that a moved block takes the resource from.
	MovedFrom string
	Imported  bool
	// Overridden is the provider's own change, if a deploy makes the update through the API. Before and After are then what the server says.
	Overridden *Change
	// CreatesFirst is set for a replacement that makes the new object while the old one exists.
	CreatesFirst bool
	// Deposed is set for the old object of such a replacement, which an earlier apply did not get to delete.
	Deposed bool
	// Reason is Terraform's word for why it replaces or deletes, and Forcing has the fields that force a replacement.
	Reason  string
	Forcing []string

	// Before is the object as the cluster has it, and After as the provider will send it, with what it
	// carries over from Before. Either may be nil. They hold secrets: print a value only through its Display.
	Before, After *model.Object
	// Applied is the object as the last apply left it, if the cluster has another now, or none. Otherwise it is nil.
	Applied *model.Object
	// Takes has the claims, or a definition's objects, that the cluster would delete along with Before. It is nil unless the cluster was asked.
	Takes []model.Key
	// UID is that of Before. The state of a kubernetes_manifest lacks it.
	UID       string
	Terraform Arguments

	differences []difference
	compared    bool
}

// Arguments has a resource in Terraform's spelling.
type Arguments struct {
	Before, After *tree.Node
	// Sources has each value of After that the configuration does not certainly have.
	Sources map[*tree.Node]Source
}

// Source says where a planned value comes from.
type Source uint8

// The sources.
const (
	Written Source = iota
	// Unwritten is a value that only the state has.
	Unwritten
	// Presumed is Unwritten for a block that may yet be a dynamic one, since the configuration's files are not at hand.
	Presumed
	// Untold is a value of which the plan does not tell whether it is written.
	Untold
)

// Object returns After, or Before if there is none.
func (c *Change) Object() *model.Object {
	if c.After != nil {
		return c.After
	}
	return c.Before
}

// IsDirect reports whether a deploy makes the update itself.
func (c *Change) IsDirect() bool { return c.Overridden != nil }

// IsManifest reports whether the resource is a kubernetes_manifest.
func (c *Change) IsManifest() bool { return c.Resource.Type == fields.ManifestType }

// Manager returns the name under which the provider writes the object's fields.
func (c *Change) Manager() string {
	if !c.IsManifest() {
		return merge.TypedManager
	}
	return cmp.Or(text(c.Terraform.After.Get("field_manager", "name")), merge.ManifestManager)
}

// LacksSchema reports whether the provider replaces a custom resource only because its kind declares no fields.
func (c *Change) LacksSchema() bool {
	return c.IsManifest() && (slices.Contains(c.Forcing, "manifest") || slices.Contains(c.Forcing, "object"))
}

// Revision reports whether the state leaves out a Secret's values, and whether the change gives them a new revision.
func (c *Change) Revision() (isWriteOnly, isRevised bool) {
	for _, field := range c.Resource.Root().Fields {
		if name := field.WriteOnly + "_revision"; field.WriteOnly != "" && !IsZero(c.Terraform.After.Get(name)) {
			isWriteOnly, isRevised = true, isRevised || !c.Terraform.Before.Get(name).Equals(c.Terraform.After.Get(name))
		}
	}
	return isWriteOnly, isRevised
}

// IsPatch reports whether the resource only changes a part of an object that something else creates.
func (c *Change) IsPatch() bool { return c.Resource.Effect == fields.Patches }

// Creates reports whether the apply makes After anew.
func (c *Change) Creates() bool { return (c.Action == Create || c.Action == Replace) && !c.IsPatch() }

// Destroys reports whether the apply deletes Before.
func (c *Change) Destroys() bool { return (c.Action == Delete || c.Action == Replace) && !c.IsPatch() }

// RestartsPods reports whether an update makes pods start again.
func (c *Change) RestartsPods() bool {
	switch o := c.Object(); {
	case c.Action == Keep || c.Action == Forget:
		return false
	case c.IsPatch():
		return rollsOut(o) && (!o.Get("env").IsAbsent() || !o.Get("templateAnnotations").IsAbsent())
	case c.Action != Update:
		return false
	case o.Kind == model.Pod:
		return c.differsIn("spec.containers.image") != nil
	default:
		return rollsOut(o) && c.differsIn("spec.template") != nil
	}
}

func rollsOut(o *model.Object) bool {
	return (o.Kind == model.Deployment || o.Kind == model.StatefulSet || o.Kind == model.DaemonSet) &&
		o.Get("spec.updateStrategy.type").Text() != "OnDelete" && o.Get("spec.paused").Text() != "true" && o.Get("spec.replicas").Text() != "0"
}
