package kube

import (
	"fmt"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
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
	id := *o.resource.FriendlyUniqueId()
	memory := cdktf.NewDataResource(o.resource, new("memory"), &cdktf.DataConfig{Count: float64(places)})
	memory.OverrideLogicalId(&id)
	return &stickyField{o, memory, places}
}

// setIn says at how many places, from the first, the field is set.
func (f *stickyField) setIn(places int) {
	f.memory.SetInput(&map[string]any{"set": fmt.Sprintf("${count.index < %d}", places)})
	lifecycle := fieldOf[*cdktf.TerraformResourceLifecycle](f.object.base, "Lifecycle")
	own := cdktf.TerraformResourceLifecycle{}
	if *lifecycle != nil {
		own.IgnoreChanges = (*lifecycle).IgnoreChanges
	}
	if places < f.places {
		own.ReplaceTriggeredBy = &[]any{fmt.Sprintf("terraform_data.%s[%d]", *f.memory.FriendlyUniqueId(), places)}
	}
	*lifecycle = &own
	f.object.rebuild()
}
