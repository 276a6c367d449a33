package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/base/secret"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// These see a stack's JSON once cdktf has resolved it, and so every construct, whatever its library.
var (
	lostToken = &Rule{Name: "lost-token", Summary: "Go has not computed with a reference, encoded it or rounded it, which leaves a meaningless value."}
	// FunctionEscape warns of text that a user may or may not have escaped for Terraform.
	FunctionEscape = &Rule{Name: "function-escape", Severity: diag.Warning, Summary: "Text given to one of cdktf's functions has no backslash that Terraform reads as an escape."}
	// IdleAspect refuses the aspect, since running it would change what existing programs deploy.
	IdleAspect = &Rule{Name: "idle-aspect", Summary: "An aspect is on a stack or within one, since cdktf runs no other."}
)

// Block is a block or a local of a finished stack, with those of its values that may be at fault.
type Block struct {
	Address, Construct string
	// Provider is the address of the provider block that a resource waits for.
	Provider       string
	Values         []Value
	Iterators      []string
	Count, ForEach bool
	Sensitive      bool
}

// Value is a string, a key or a number in a block.
type Value struct {
	// Path has Terraform's names, and indexes as text.
	Path []string
	Text string
}

// argument returns the name of the block's own argument that holds the value. A local has none.
func (v Value) argument() string { return strings.Join(v.Path[:min(1, len(v.Path))], "") }

// Check returns what Terraform would refuse in the block, or would take for something else than the program meant.
func (b *Block) Check(declared func(address string) bool) (findings []diag.Finding) {
	for _, value := range b.Values {
		finding, found := b.remainsOfToken(value)
		if !found {
			finding, found = b.checkTemplate(value, declared)
		}
		if finding.Path = strings.Join(value.Path, "."); found {
			findings = append(findings, finding)
		}
	}
	return findings
}

func (b *Block) checkTemplate(value Value, declared func(address string) bool) (diag.Finding, bool) {
	top, template := value.argument(), value.Text
	findings := templateScope{
		declared: declared, count: b.Count, forEach: b.ForEach,
		sensitive: b.Sensitive || slices.ContainsFunc(append(strings.Split(b.Address, "."), value.Path...), mayNameSecret),
		isIterator: func(name string) bool {
			return slices.Contains(b.Iterators, name) || name == "self" && (top == "provisioner" || top == "connection" || top == "lifecycle")
		},
	}.check(template)
	if strings.HasPrefix(b.Address, "var.") && top == "default" {
		finding := templateReference.Finding("has a reference, but Terraform takes a default as plain text", "Use a local, or coalesce where the variable is read.")
		return finding, findings == nil && tokens.HasExpression(template)
	}
	if findings == nil {
		return diag.Finding{}, false
	}
	return findings[0], true
}

func mayNameSecret(name string) bool {
	return secret.IsName(name) || strings.Contains(name, "secret") || name == "data" || name == "stringData"
}

// remainsOfToken finds what is left of a token that Go took for its value.
func (b *Block) remainsOfToken(value Value) (finding diag.Finding, found bool) {
	switch text := value.Text; {
	// In our own attributes, that key is data.
	case text == "$jsii.byref" && (value.argument() == "for_each" || strings.HasPrefix(b.Address, "local.") || strings.HasPrefix(b.Address, "output.")):
		return lostToken.Finding("has a reference that reached cdktf as an internal handle",
			"Make it a token of the right type first, as in cdktf.TerraformIterator_FromMap(cdktf.Token_AsAnyMap(variable.Value(), nil))."), true
	case tokens.HoldsChangedString(text):
		return lostToken.Finding("has a reference that Go has encoded or changed, as if it were the value",
			"Let Terraform do that, with a function such as cdktf.Fn_Jsonencode, Fn_Base64encode or Fn_Upper."), true
	case tokens.HoldsChangedNumber(text):
		return lostToken.Finding("has a reference to a number that Go has computed with or rounded", useOperators), true
	// In a schema, that number is the lower bound of an int64.
	case tokens.MayHoldNumberAsInteger(text) && (len(value.Path) == 0 || value.Path[len(value.Path)-1] != "minimum"):
		return lostToken.Finding(IntOfReference, useOperators), true
	}
	return finding, false
}

// IntOfReference is the message for a value of which tokens.MayHoldNumberAsInteger is true.
const IntOfReference = "has the number that Go gives for int() of a reference"

const useOperators = "Print it with %v, and compute with cdktf.Op_Add and its kin."

// EscapeRead returns the warning about a function in whose text Terraform will read an escape.
func EscapeRead(function string) diag.Finding {
	return FunctionEscape.Finding(fmt.Sprintf(`gives %s text with an escape, which Terraform will read: \n is a line feed, and \\ one backslash`, function),
		"Write the text as it should arrive, and wrap it in cdktf.Fn_RawString.")
}
