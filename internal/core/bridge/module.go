package bridge

import (
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/core/bridge/resolvable"
	"github.com/kubesynth/kubesynth/internal/core/element"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// ModuleSource says where a module comes from. The config's Source and Version replace it.
type ModuleSource struct {
	Source, Version string
	// InPlace marks a local module that calls modules outside its folder, and so cannot be copied alone.
	InPlace bool
}

// NewModule makes self, which embeds an unset cdktf.TerraformModule, a module call.
func NewModule(self cdktf.TerraformModule, scope constructs.Construct, id *string, from ModuleSource, config any) *Construct {
	return create(element.New(element.Module, "", config), self, scope, id, func(c *Construct) []any {
		call := &cdktf.TerraformModuleConfig{
			Source:                            element.Argument[*string](c.Element, "Source"),
			Version:                           element.Argument[*string](c.Element, "Version"),
			DependsOn:                         c.dependsOn(),
			ForEach:                           element.Argument[cdktf.ITerraformIterator](c.Element, "ForEach"),
			Providers:                         element.Argument[*[]any](c.Element, "Providers"),
			SkipAssetCreationFromLocalModules: element.Argument[*bool](c.Element, "SkipAssetCreationFromLocalModules"),
		}
		if call.Source == nil {
			call.Source = new(tokens.Literal(from.Source))
			if call.Version == nil && from.Version != "" {
				call.Version = &from.Version
			}
		}
		c.moduleCount = c.count()
		resolvable.Serially(func() {
			if wrapped, ok := c.moduleCount.(cdktf.TerraformCount); ok {
				c.moduleCount = wrapped.ToTerraform()
			}
			c.placeLocalModule(cdktf.TerraformStack_Of(scope), call, from.InPlace)
		})
		return []any{call}
	})
}

// moduleOutput refers to a path in an output. Over the instances of Count that is a list, and
// over those of ForEach a map, where cdktf would write a splat that Terraform refuses.
func (c *Construct) moduleOutput(module cdktf.TerraformModule, path string) cdktf.IResolvable {
	switch {
	case module.ForEach() != nil:
		instances := *module.Fqn()
		return resolvable.NewExpression("zipmap(keys(" + instances + "), values(" + instances + ")[*]." + path + ")")
	case element.Argument[any](c.Element, "Count") != nil:
		// In parentheses, so that an index after it picks an instance and does not join the splat.
		return resolvable.NewExpression("(" + *module.Fqn() + "[*]." + path + ")")
	default:
		return module.InterpolationForOutput(&path)
	}
}
