package kube

import (
	"fmt"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/core/bridge/resolvable"
)

// stickyField is a field that the provider cannot unset, and that has no value which means unset: an
// Ingress's class, and the restart policy that makes an init container a sidecar.
//
// A terraform_data resource remembers at which places of a list the field was set. Terraform
// replaces the object if the first place that now lacks the field had it before, and at no other change.
type stickyField struct {
	object *object
	memory cdktf.DataResource
	places int
}

func newStickyField(o *object, places int) *stickyField {
	f := &stickyField{object: o, places: places}
	resolvable.Serially(func() {
		f.memory = cdktf.NewDataResource(o.resource, new("memory"), &cdktf.DataConfig{Count: float64(places)})
		f.memory.OverrideLogicalId(o.resource.FriendlyUniqueId())
	})
	return f
}

// setIn says at how many places, from the first, the field is set.
func (f *stickyField) setIn(places int) {
	resolvable.Serially(func() { f.memory.SetInput(&map[string]any{"set": fmt.Sprintf("${count.index < %d}", places)}) })
	lifecycle := fieldOf[*cdktf.TerraformResourceLifecycle](f.object.base, "Lifecycle")
	own := cdktf.TerraformResourceLifecycle{}
	if *lifecycle != nil {
		own.IgnoreChanges = (*lifecycle).IgnoreChanges
	}
	if places < f.places {
		own.ReplaceTriggeredBy = &[]any{fmt.Sprintf("terraform_data.%s[%d]", *fromCdktf(f.memory.FriendlyUniqueId), places)}
	}
	*lifecycle = &own
	f.object.rebuild()
}
