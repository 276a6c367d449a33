package element

import (
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// Type names a resource type and the provider that it belongs to.
type Type struct{ Provider, Name string }

// NewResource makes self, which embeds an unset cdktf.TerraformResource, a resource.
func NewResource(self cdktf.TerraformResource, scope constructs.Construct, id *string, typ Type, config any) *Element {
	return create("resource", self, scope, id, config, func(e *Element) {
		cdktf.NewTerraformResource_Override(self, scope, id, e.metaArguments(typ))
		e.typeName, e.interpolate = typ.Name, self.InterpolationForAttribute
	})
}

// NewDataSource makes self, which embeds an unset cdktf.TerraformDataSource, a data source.
func NewDataSource(self cdktf.TerraformDataSource, scope constructs.Construct, id *string, typ Type, config any) *Element {
	return create("data", self, scope, id, config, dataSource(self, scope, id, typ))
}

func dataSource(self cdktf.TerraformDataSource, scope constructs.Construct, id *string, typ Type) func(*Element) {
	return func(e *Element) {
		cdktf.NewTerraformDataSource_Override(self, scope, id, e.metaArguments(typ))
		e.typeName, e.interpolate = typ.Name, self.InterpolationForAttribute
	}
}

// NewProvider makes self, which embeds an unset cdktf.TerraformProvider, a provider block.
// The constraint applies unless the config's VersionConstraint is set.
func NewProvider(self cdktf.TerraformProvider, scope constructs.Construct, id *string, source, constraint string, config any) *Element {
	return create("provider", self, scope, id, config, func(e *Element) {
		name := source[strings.LastIndex(source, "/")+1:]
		e.typeName = name
		if chosen := metaArgument[*string](e, "VersionConstraint"); chosen != nil {
			constraint = *chosen
		}
		cdktf.NewTerraformProvider_Override(self, scope, id, &cdktf.TerraformProviderConfig{
			TerraformResourceType:      &name,
			TerraformProviderSource:    &source,
			TerraformGeneratorMetadata: &cdktf.TerraformProviderGeneratorMetadata{ProviderName: &name, ProviderVersionConstraint: &constraint},
		})
	})
}

// metaArgument returns a field of the config, or zero if this kind of config lacks it.
func metaArgument[T any](e *Element, name string) (value T) {
	if field := e.config.Elem().FieldByName(name); field.IsValid() {
		value, _ = field.Interface().(T)
	}
	return value
}

func (e *Element) metaArguments(typ Type) *cdktf.TerraformResourceConfig {
	return &cdktf.TerraformResourceConfig{
		TerraformResourceType:      &typ.Name,
		TerraformGeneratorMetadata: &cdktf.TerraformProviderGeneratorMetadata{ProviderName: &typ.Provider},
		Connection:                 metaArgument[any](e, "Connection"),
		Count:                      e.count(),
		DependsOn:                  e.dependsOn(),
		ForEach:                    metaArgument[cdktf.ITerraformIterator](e, "ForEach"),
		Lifecycle:                  e.lifecycle(),
		Provider:                   metaArgument[cdktf.TerraformProvider](e, "Provider"),
		Provisioners:               metaArgument[*[]any](e, "Provisioners"),
	}
}

// count returns the Count argument. An expression becomes the number token that cdktf wants.
func (e *Element) count() any {
	count := metaArgument[any](e, "Count")
	if _, isCount := count.(cdktf.TerraformCount); isCount || count == nil {
		return count
	}
	normal := tree.Normalize(count)
	if template, isExpression := normal.(string); isExpression {
		return cdktf.Token_AsNumber(template)
	}
	return normal
}
