package element

import (
	"os"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// cdktf predates ephemeral resources. One takes the same meta-arguments as a data source, so it
// is a data source to cdktf, with another keyword in its block and its address.

// NewEphemeral makes self, which embeds an unset cdktf.TerraformDataSource, an ephemeral resource.
func NewEphemeral(self cdktf.TerraformDataSource, scope constructs.Construct, id *string, typ Type, config any) *Element {
	return create("ephemeral", self, scope, id, config, dataSource(self, scope, id, typ))
}

// EphemeralJSON answers cdktf's toTerraform.
func (e *Element) EphemeralJSON() any {
	var fragment map[string]any
	if err := attempt(func() { fragment = e.fragment() }); err != nil {
		return e.unresolvable(err)
	}
	return map[string]any{"ephemeral": fragment["data"]}
}

// EphemeralReference refers to an attribute path, or to the whole resource if that is nil.
func (e *Element) EphemeralReference(path *string) cdktf.IResolvable {
	base := e.base.(cdktf.TerraformDataSource)
	address := "ephemeral." + *base.TerraformResourceType() + "." + *base.FriendlyUniqueId()
	if path != nil {
		if base.ForEach() != nil {
			address += ".*"
		}
		address += "." + *path
	}
	return tokens.NewExpression(address)
}

func ephemeralInHCL() diag.Finding {
	return check.EphemeralInHCL.Finding("", "is an ephemeral resource, which cdktf's HCL output cannot carry", "Synthesize this stack as JSON.")
}

// writesHCL reads the variable by which cdktf's stacks choose their format.
func writesHCL() bool {
	setting := os.Getenv("SYNTH_HCL_OUTPUT")
	return setting == "true" || setting == "1"
}
