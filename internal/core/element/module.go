package element

import (
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/tokens"
)

// ModuleSource says where a module comes from. The config's Source and Version replace it.
type ModuleSource struct {
	Source, Version string
	// InPlace marks a local module that calls modules outside its folder, and so cannot be copied alone.
	InPlace bool
}

// NewModule makes self, which embeds an unset cdktf.TerraformModule, a module call.
func NewModule(self cdktf.TerraformModule, scope constructs.Construct, id *string, from ModuleSource, config any) *Element {
	return create("module", self, scope, id, config, func(e *Element) {
		call := &cdktf.TerraformModuleConfig{
			Source:                            metaArgument[*string](e, "Source"),
			Version:                           metaArgument[*string](e, "Version"),
			DependsOn:                         e.dependsOn(),
			ForEach:                           metaArgument[cdktf.ITerraformIterator](e, "ForEach"),
			Providers:                         metaArgument[*[]any](e, "Providers"),
			SkipAssetCreationFromLocalModules: metaArgument[*bool](e, "SkipAssetCreationFromLocalModules"),
		}
		if call.Source == nil {
			call.Source = new(tokens.Literal(from.Source))
			if call.Version == nil && from.Version != "" {
				call.Version = &from.Version
			}
		}
		e.placeLocalModule(call, from.InPlace)
		cdktf.NewTerraformModule_Override(self, scope, id, call)
		e.interpolate = e.moduleOutput
	})
}

// ModuleAttributes answers cdktf's synthesizeAttributes for a module, to which cdktf gives no count.
func (e *Element) ModuleAttributes() *map[string]any {
	attributes := e.Attributes()
	count := e.count()
	if wrapped, ok := count.(cdktf.TerraformCount); ok {
		count = wrapped.ToTerraform()
	}
	if count != nil {
		(*attributes)["count"] = count
	}
	return attributes
}

// moduleOutput refers to a path in an output. Over the instances of Count that is a list, and
// over those of ForEach a map, where cdktf would write a splat that Terraform refuses.
func (e *Element) moduleOutput(path *string) cdktf.IResolvable {
	module := e.base.(cdktf.TerraformModule)
	switch {
	case module.ForEach() != nil:
		instances := *module.Fqn()
		return tokens.NewExpression("zipmap(keys(" + instances + "), values(" + instances + ")[*]." + *path + ")")
	case metaArgument[any](e, "Count") != nil:
		// In parentheses, so that an index after it picks an instance and does not join the splat.
		return tokens.NewExpression("(" + *module.Fqn() + "[*]." + *path + ")")
	default:
		return module.InterpolationForOutput(path)
	}
}

// Output returns the place of a module's output, which no variable of the same name stands for.
func (e *Element) Output(name string) *Place {
	return &Place{element: e, parent: e.root, path: name}
}
