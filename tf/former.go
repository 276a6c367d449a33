package tf

import (
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/core/bridge"
)

// FormerTypes names other types of resource as which a resource's object may have been deployed,
// under the same id. Terraform then forgets such a resource, where it would have deleted the object.
// To take the object over, call ImportFrom too. It needs Terraform 1.7 or OpenTofu 1.10.
func FormerTypes(resource cdktf.TerraformResource, types ...string) {
	bridge.AddFormerTypes(resource, types)
}
