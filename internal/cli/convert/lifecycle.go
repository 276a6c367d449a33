package convert

import (
	"fmt"
	"reflect"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/manifest"
)

// lifecycleBody returns the lifecycle block that loading gave an object, or nil.
func lifecycleBody(o *manifest.Object) body {
	lifecycle := reflect.ValueOf(o.Config).Elem().FieldByName("Lifecycle").Interface().(*cdktf.TerraformResourceLifecycle)
	if lifecycle == nil {
		return nil
	}
	block := body{}
	if lifecycle.CreateBeforeDestroy != nil {
		block["create_before_destroy"] = tree.Normalize(lifecycle.CreateBeforeDestroy)
	}
	if lifecycle.IgnoreChanges != nil {
		block["ignore_changes"] = tree.Normalize(lifecycle.IgnoreChanges)
	}
	return block
}

// lifecycle returns the same as a member of a config, or none.
func (f *goFile) lifecycle(o *manifest.Object) []string {
	block := lifecycleBody(o)
	if block == nil {
		return nil
	}
	var members []string
	if create, set := block["create_before_destroy"]; set {
		members = append(members, fmt.Sprintf("CreateBeforeDestroy: jsii.Bool(%t)", create))
	}
	if ignored, set := block["ignore_changes"]; set {
		members = append(members, "IgnoreChanges: "+f.dynamic(ignored))
	}
	return []string{"Lifecycle: &" + f.qualified(cdktfPath, "TerraformResourceLifecycle") + enclose("{", members, "}")}
}
