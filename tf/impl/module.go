package impl

import (
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/core/element"
)

// ModuleSource says where a module comes from.
type ModuleSource = element.ModuleSource

// Module makes self a module call.
func Module(self cdktf.TerraformModule, scope constructs.Construct, id *string, from ModuleSource, config any) State {
	return State{element.NewModule(self, scope, id, from, config)}
}

// ModuleAttributes implements SynthesizeAttributes for a module.
func (s State) ModuleAttributes() *map[string]any { return s.element.ModuleAttributes() }

// Output returns the place of a module's output.
func (s State) Output(name string) *Place { return s.element.Output(name) }
