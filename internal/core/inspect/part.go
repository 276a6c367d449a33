package inspect

import (
	"cmp"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// A Part is something that a resource installs, as a Helm release does its objects. The rules see it as a resource, and Terraform does not.
type Part struct {
	// Name tells it from the others of its resource. File is where it is written.
	Name string `json:"name"`
	File string `json:"file"`
	// Type, Provider and Config are those of the resource that would make the same.
	Type     string         `json:"type"`
	Provider string         `json:"provider"`
	Config   map[string]any `json:"config"`
	// Doubtful is set if it may turn out otherwise, for reasons that only the apply knows.
	Doubtful bool `json:"doubtful,omitempty"`
	// Origin may be nil.
	Origin *tree.Origin `json:"-"`
}

// Of returns the part as the rules see it. It has the address of the whole, and so its place in Terraform's order.
func (p Part) Of(whole *Resource, cluster string) *Resource {
	config := tree.FromJSON(p.Config, Registered.Schema(p.Type)).SetOrigin(cmp.Or(p.Origin, tree.InTerraform(diag.Position{File: p.File})))
	return &Resource{
		Stack: whole.Stack, Construct: whole.Construct, Subject: whole.Subject + ": " + p.Name, Address: whole.Address, Type: p.Type, Cluster: cluster,
		Config: Fixed(config), Synthesized: true, IsPart: true, Doubtful: p.Doubtful, Follows: whole.Follows,
	}
}

// IsBeside reports whether two are parts of one resource.
func (r *Resource) IsBeside(other *Resource) bool {
	return r.IsPart && other.IsPart && r.Address == other.Address && r.Stack == other.Stack
}
