package element

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// Terraform refuses a depends_on that leads into another stack, which is what cdktf would write.
// Such a dependency becomes one between the stacks.

func (e *Element) dependsOn() *[]cdktf.ITerraformDependable {
	given := metaArgument[*[]cdktf.ITerraformDependable](e, "DependsOn")
	if given == nil {
		return nil
	}
	local := make([]cdktf.ITerraformDependable, 0, len(*given))
	for i, dependency := range *given {
		if value := reflect.ValueOf(dependency); !value.IsValid() || value.Kind() == reflect.Pointer && value.IsNil() {
			e.misuse(fmt.Sprintf("DependsOn[%d]", i), "is nil", "Remove it, or create that construct first.")
			continue
		}
		dependency = unwrap(dependency)
		if other, ok := dependency.(cdktf.TerraformElement); ok {
			if home := other.CdktfStack(); home.Node() != e.stack.node {
				e.stack.construct.AddDependency(home)
				continue
			}
		}
		local = append(local, dependency)
	}
	if len(local) == 0 && len(*given) > 0 {
		return nil
	}
	return &local
}

// unwrap returns the construct that a user's struct embeds. jsii refuses the struct around it.
func unwrap(dependency cdktf.ITerraformDependable) cdktf.ITerraformDependable {
	wrapper := reflect.Indirect(reflect.ValueOf(dependency))
	if wrapper.Kind() != reflect.Struct {
		return dependency
	}
	for field, value := range wrapper.Fields() {
		if field.Anonymous && field.IsExported() && value.Kind() == reflect.Pointer && !value.IsNil() {
			if inner, ok := value.Interface().(cdktf.TerraformElement); ok {
				return unwrap(inner)
			}
		}
	}
	return dependency
}

// dropForeignDependencies mends what SetDependsOn was given. Resolving such a reference has already tied the stacks.
func (e *Element) dropForeignDependencies() {
	dependent, ok := e.base.(interface {
		DependsOn() *[]*string
		SetDependsOn(addresses *[]*string)
	})
	if !ok {
		return
	}
	given := dependent.DependsOn()
	if given == nil {
		return
	}
	var local []*string
	for _, address := range *given {
		resolved := fmt.Sprint(e.stack.resolve(*address))
		if !strings.Contains(resolved, "data.terraform_remote_state.cross-stack-reference-input-") {
			local = append(local, address)
		}
	}
	if len(local) < len(*given) {
		dependent.SetDependsOn(&local)
	}
}

// lifecycle returns the Lifecycle argument. Terraform wants bare addresses in replace_triggered_by,
// where cdktf would write templates.
func (e *Element) lifecycle() *cdktf.TerraformResourceLifecycle {
	given := metaArgument[*cdktf.TerraformResourceLifecycle](e, "Lifecycle")
	if given == nil || given.ReplaceTriggeredBy == nil {
		return given
	}
	triggers := make([]any, 0, len(*given.ReplaceTriggeredBy))
	for i, trigger := range *given.ReplaceTriggeredBy {
		address, ok := tree.Normalize(trigger).(string)
		if !ok {
			e.misuse(fmt.Sprintf("Lifecycle.ReplaceTriggeredBy[%d]", i), "is neither a resource nor a reference", "Pass a resource, or a getter's result.")
			continue
		}
		triggers = append(triggers, tokens.WithoutBraces(address))
	}
	lifecycle := *given
	lifecycle.ReplaceTriggeredBy = &triggers
	return &lifecycle
}
