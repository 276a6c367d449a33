package impl

import (
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/core/bridge"
)

// ModuleSource says where a module comes from.
type ModuleSource = bridge.ModuleSource

// Module makes self a module call.
func Module(self cdktf.TerraformModule, scope constructs.Construct, id *string, from ModuleSource, config any) State {
	return State{bridge.NewModule(self, scope, id, from, config)}
}

// ModuleAttributes is Attributes, by the name that a released generator wrote into module bindings.
func (s State) ModuleAttributes() *map[string]any { return s.Attributes() }

// Output returns the place of a module's output.
func (s State) Output(name string) *Place { return s.construct.Output(name) }
