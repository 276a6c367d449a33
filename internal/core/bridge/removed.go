package bridge

import (
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/core/element"
)

// AddFormerTypes gives a resource's stack a removed block for the resource's id under each type.
func AddFormerTypes(resource cdktf.TerraformResource, types []string) {
	if len(types) > 0 {
		call("addFormerTypes", resource, toJSON(types))
	}
}

// HCLBlocks turns top-level blocks without labels from JSON into HCL.
func (p *process) HCLBlocks(byKeyword *string) *string {
	return reply(func() string { return element.HCLBlocks(fromJSON[map[string]any](*byKeyword)) })
}
