package bridge

import "github.com/hashicorp/terraform-cdk-go/cdktf"

// AddFormerTypes gives a resource's stack a removed block for the resource's id under each type.
func AddFormerTypes(resource cdktf.TerraformResource, types []string) {
	if len(types) > 0 {
		call("addFormerTypes", resource, toJSON(types))
	}
}
