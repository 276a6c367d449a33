package bridge

import (
	"reflect"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/core/bridge/resolvable"
	"github.com/kubesynth/kubesynth/internal/core/element"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// metaArguments returns nil if there are none.
func (c *Construct) metaArguments() *cdktf.TerraformMetaArguments {
	config := c.givenMetaArguments()
	if reflect.ValueOf(*config).IsZero() {
		return nil
	}
	config.Count, config.DependsOn, config.Lifecycle = c.count(), c.dependsOn(), c.lifecycle()
	return config
}

func (c *Construct) givenMetaArguments() *cdktf.TerraformMetaArguments {
	return &cdktf.TerraformMetaArguments{
		Connection:   element.Argument[any](c.Element, "Connection"),
		Count:        element.Argument[any](c.Element, "Count"),
		DependsOn:    element.Argument[*[]cdktf.ITerraformDependable](c.Element, "DependsOn"),
		ForEach:      element.Argument[cdktf.ITerraformIterator](c.Element, "ForEach"),
		Lifecycle:    element.Argument[*cdktf.TerraformResourceLifecycle](c.Element, "Lifecycle"),
		Provider:     element.Argument[cdktf.TerraformProvider](c.Element, "Provider"),
		Provisioners: element.Argument[*[]any](c.Element, "Provisioners"),
	}
}

// count returns the Count argument. An expression becomes the number token that cdktf wants.
func (c *Construct) count() any {
	count := element.Argument[any](c.Element, "Count")
	if _, isCount := count.(cdktf.TerraformCount); isCount || count == nil {
		return count
	}
	normal := normalize(count)
	if template, isExpression := normal.(string); isExpression {
		return serially(func() *float64 { return cdktf.Token_AsNumber(template) })
	}
	return normal
}

func (c *Construct) dependsOn() *[]cdktf.ITerraformDependable {
	given := element.Argument[*[]cdktf.ITerraformDependable](c.Element, "DependsOn")
	if given == nil {
		return nil
	}
	dependencies := make([]cdktf.ITerraformDependable, 0, len(*given))
	for i, dependency := range *given {
		if isNil(dependency) {
			c.Misuse(tree.Argument("DependsOn").With(i), "is nil", "Remove it, or create that construct first.")
			continue
		}
		dependency = unwrap(dependency)
		if _, isElement := dependency.(cdktf.TerraformElement); !isElement {
			dependency = &fixedAddress{fqn(dependency)}
		}
		dependencies = append(dependencies, dependency)
	}
	if len(dependencies) == 0 && len(*given) > 0 {
		return nil
	}
	return &dependencies
}

// fixedAddress stands for a dependency of the program's own type, so that Node.js does not call that under the lock.
type fixedAddress struct{ address *string }

// Fqn implements cdktf.ITerraformDependable.
func (f *fixedAddress) Fqn() *string { return f.address }

// fqn takes the lock only for cdktf's own method. Any other is the program's or a generated one, and may take it itself.
func fqn(addressable cdktf.ITerraformDependable) *string {
	if _, isElement := addressable.(cdktf.TerraformElement); isElement {
		return serially(unwrap(addressable).Fqn)
	}
	return addressable.Fqn()
}

// normalize is tree.Normalize, with the lock for a construct.
func normalize(value any) any {
	if construct, isElement := value.(cdktf.TerraformElement); isElement && !isNil(construct) {
		return *fqn(construct)
	}
	return tree.Normalize(value)
}

// unwrap returns the construct that a user's struct embeds. jsii refuses the struct around it.
func unwrap(construct cdktf.ITerraformDependable) cdktf.ITerraformDependable {
	wrapper := reflect.Indirect(reflect.ValueOf(construct))
	if wrapper.Kind() != reflect.Struct {
		return construct
	}
	for field, value := range wrapper.Fields() {
		if field.Anonymous && field.IsExported() && value.Kind() == reflect.Pointer && !value.IsNil() {
			if inner, ok := value.Interface().(cdktf.TerraformElement); ok {
				return unwrap(inner)
			}
		}
	}
	return construct
}

// lifecycle returns the Lifecycle argument. Terraform wants bare addresses in replace_triggered_by,
// where cdktf would write templates.
func (c *Construct) lifecycle() *cdktf.TerraformResourceLifecycle {
	given := element.Argument[*cdktf.TerraformResourceLifecycle](c.Element, "Lifecycle")
	if given == nil || given.ReplaceTriggeredBy == nil {
		return given
	}
	triggers := make([]any, 0, len(*given.ReplaceTriggeredBy))
	for i, trigger := range *given.ReplaceTriggeredBy {
		address, ok := normalize(trigger).(string)
		if !ok {
			c.Misuse(tree.Argument("Lifecycle.ReplaceTriggeredBy").With(i), "is neither a resource nor a reference", "Pass a resource, or a getter's result.")
			continue
		}
		triggers = append(triggers, resolvable.WithoutBraces(address))
	}
	lifecycle := *given
	lifecycle.ReplaceTriggeredBy = &triggers
	return &lifecycle
}
