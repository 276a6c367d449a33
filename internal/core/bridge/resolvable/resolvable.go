// Package resolvable makes and recognises the objects that cdktf resolves. It stands apart from
// bridge, since a config's tree needs it for the references among its values.
package resolvable

import (
	"github.com/aws/jsii-runtime-go/runtime"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/tokens"
)

// Expression is Terraform source that cdktf can resolve, with or without braces as its place
// requires. It costs nothing until it is handed to cdktf.
type Expression struct {
	// source is HCL in which a token may stand bare until the first "}".
	source string
}

// NewExpression wraps HCL source.
func NewExpression(source string) *Expression { return &Expression{source} }

// Resolve implements cdktf.IResolvable.
func (e *Expression) Resolve(context cdktf.IResolveContext) any {
	if bare := context.SuppressBraces(); bare != nil && *bare {
		return e.source
	}
	return e.template()
}

// ToString returns the expression as a string token.
func (e *Expression) ToString() *string { return Register(cdktf.Token_AsString, e) }

// CreationStack implements cdktf.IResolvable.
func (e *Expression) CreationStack() *[]*string { return &[]*string{} }

func (e *Expression) template() string { return "${" + e.source + "}" }

// Source returns the HCL of a value that is, or embeds, an Expression.
func Source(value any) (source string, ok bool) {
	if e, ok := value.(interface{ template() string }); ok {
		template := e.template()
		return template[2 : len(template)-1], true
	}
	return "", false
}

// Is reports whether a value is something that cdktf resolves, rather than data.
func Is(value any) bool {
	_, resolvable := value.(cdktf.IResolvable)
	return resolvable || runtime.IsAnonymousProxy(value)
}

// Template returns the template for a value of which Is holds.
func Template(object any) string {
	if e, ok := object.(interface{ template() string }); ok {
		return e.template()
	}
	return *Register(cdktf.Token_AsString, object)
}

// WithoutBraces returns a reference as text that resolves to the bare address.
func WithoutBraces(reference string) string {
	if !tokens.IsString(reference) {
		return reference
	}
	return *Register(cdktf.Token_AsString, &braceless{Expression{reference}})
}

type braceless struct{ Expression }

func (b *braceless) Resolve(context cdktf.IResolveContext) any {
	context.SetSuppressBraces(new(true))
	return b.source
}
