// Package impl is the one door through which generated code reaches the kubesynth runtime.
// Programs have no need to import it. Generated packages that users keep call it, so it only grows.
package impl

import (
	"reflect"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/bridge"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/element"
	"github.com/kubesynth/kubesynth/internal/core/hcl"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/tf"
)

// Version1 is named by every generated package, so that one from a later generator than this
// runtime fails to compile.
const Version1 = true

// ToTerraform returns a config or a block in Terraform's JSON syntax.
func ToTerraform(block any) map[string]any {
	root := tree.Build(block)
	return root.Body(tree.Encoding{})
}

// ToHcl returns the body of a config or a block.
func ToHcl(block any) string {
	return hcl.Body(tree.Build(block).Body(tree.Encoding{Templates: true}), schema.Of(reflect.TypeOf(block)))
}

// Validate returns the errors in a config or a block as tf.Problems, or nil.
func Validate(block any) error {
	root := tree.Build(block)
	errs := diag.Only(diag.Error, inspect.Alone(root, check.OwnRulesOf(block)...).Judge(nil))
	if root.IsAbsent() {
		errs = append(errs, check.NilConfig(reflect.TypeOf(block).Elem().String()))
	}
	if errs == nil {
		return nil
	}
	return tf.Problems(diag.Flatten[tf.Problem](errs))
}

// OwnRules is embedded by a config that can hold any object. Package manifest sets it.
type OwnRules = check.OwnRules

// State is the Go side of a construct.
type State struct{ construct *bridge.Construct }

func (s State) place() *Place { return s.construct.Place() }

// Resource makes self a resource.
func Resource(self cdktf.TerraformResource, scope constructs.Construct, id *string, provider, typeName string, config any) State {
	return State{bridge.NewResource(element.Resource, self, scope, id, provider, typeName, config)}
}

// DataSource makes self a data source.
func DataSource(self cdktf.TerraformDataSource, scope constructs.Construct, id *string, provider, typeName string, config any) State {
	return State{bridge.NewResource(element.DataSource, self, scope, id, provider, typeName, config)}
}

// Ephemeral makes self an ephemeral resource.
func Ephemeral(self cdktf.TerraformDataSource, scope constructs.Construct, id *string, provider, typeName string, config any) State {
	return State{bridge.NewResource(element.Ephemeral, self, scope, id, provider, typeName, config)}
}

// Provider makes self a provider block.
func Provider(self cdktf.TerraformProvider, scope constructs.Construct, id *string, source, constraint string, config any) State {
	return State{bridge.NewProvider(self, scope, id, source, constraint, config)}
}

// Import adds an import block from which Terraform can generate configuration.
func Import(scope constructs.Construct, id *string, typeName string, importID *string, provider cdktf.TerraformProvider) cdktf.ImportableResource {
	return cdktf.NewImportableResource(scope, id, &importConfig{typeName: &typeName, id: importID, provider: provider})
}

// Attributes implements SynthesizeAttributes.
func (s State) Attributes() *map[string]any { return new(s.construct.Attributes()) }

// HCL implements ToHclTerraform.
func (s State) HCL() any { return s.construct.Base.ToHclTerraform() }

// AddOverride implements AddOverride.
func (s State) AddOverride(path *string, value any) { s.construct.AddOverride(path, value) }

// EphemeralJSON implements ToTerraform for an ephemeral resource.
func (s State) EphemeralJSON() any { return s.construct.Base.ToTerraform() }

// EphemeralReference implements InterpolationForAttribute, and with nil Fqn, for an ephemeral resource.
func (s State) EphemeralReference(path *string) cdktf.IResolvable {
	base := s.construct.Base.(cdktf.TerraformDataSource)
	if path == nil {
		return cdktf.Token_AsAny(base.Fqn())
	}
	return base.InterpolationForAttribute(path)
}
