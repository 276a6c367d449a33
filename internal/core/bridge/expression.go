package bridge

import (
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/core/bridge/resolvable"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// Source returns any value as HCL that may stand first in an expression. An expression has no
// place in a config where a report could point, so a value that Terraform has no form for panics.
func Source(value any) string {
	if source, ok := resolvable.Source(value); ok {
		return source
	}
	root := build(value)
	if template, _ := root.Templates(); tokens.IsString(template) {
		return template
	}
	return root.Inline()
}

// Operand returns any value as HCL that may stand anywhere in an expression.
func Operand(value any) string { return build(value).Inline() }

// Call returns the call of a Terraform function.
func Call(function string, arguments []any) *resolvable.Expression {
	operands := make([]string, len(arguments))
	for i, argument := range arguments {
		operands[i] = Operand(argument)
	}
	return resolvable.NewExpression(function + "(" + strings.Join(operands, ", ") + ")")
}

func build(value any) *tree.Node {
	root := tree.BuildDynamic(value)
	for n := range root.Faults {
		message, remedy := n.Fault()
		panic(fmt.Errorf("the value%s in an expression %s. %s", n.Path().InGo(), message, remedy))
	}
	return root
}

// Resolve returns text with each token replaced by its expression in a stack.
func Resolve(stack cdktf.TerraformStack, text string) string { return call("resolve", stack, text) }
