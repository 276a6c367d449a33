package check

import (
	"reflect"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// Rule is a named requirement.
type Rule struct {
	// Name is stable, since users turn rules off by it.
	Name string
	// Summary is the rule's line in the docs.
	Summary  string
	Severity diag.Severity
	// Mandatory marks a rule that cannot be turned off, since a written value would be lost in silence.
	Mandatory bool
	// Check sees every known object of the subjects that the rule is for. That includes the content
	// of a dynamic block, which is unknown to the objects around it. It is nil for a rule that is checked elsewhere.
	Check func(object *tree.Node, report *Reporter)
}

// Finding returns a finding of the rule that has no place yet.
func (r *Rule) Finding(message, remedy string) diag.Finding {
	return diag.Finding{Rule: r.Name, Severity: r.Severity, Message: message, Remedy: remedy}
}

// About is Finding for an argument of a call, which no tree holds.
func (r *Rule) About(argument, message, remedy string) diag.Finding {
	finding := r.Finding(message, remedy)
	finding.Path = argument
	return finding
}

// Section is the rules about one topic, and a heading in the docs.
type Section struct {
	Title string
	Rules []*Rule
}

// General are the rules that hold for any provider.
var General = Section{"Every provider and module", []*Rule{
	required, blockCount, Encodable, ComposedText, templateSyntax, templateReference, templateFunction, lostToken, FunctionEscape, IdleAspect, DependencyCycle,
	Misuse, OverrideGap, ProviderAlias, StableAddress, ModuleValidation, RuleName,
}}

// RuleName finds a setting that turns nothing off.
var RuleName = &Rule{Name: "rule-name", Severity: diag.Warning, Summary: "A name given to `tf.DisableRules` is that of a rule which can be turned off."}

// These have their checks elsewhere: in the runtime, or beside Terraform's functions.
var (
	Misuse           = &Rule{Name: "misuse", Summary: "A setter has something to change, and `DependsOn` and `ReplaceTriggeredBy` hold only resources and references."}
	OverrideGap      = &Rule{Name: "override-gap", Summary: "A block that an override adds to a list sets each field that synth would [correct](configs.md#corrected-values)."}
	ProviderAlias    = &Rule{Name: "provider-alias", Summary: "No two blocks of one provider in a stack have the same alias, or both none."}
	StableAddress    = &Rule{Name: "stable-address", Summary: "No other resource has a resource's stable address, or the one that it moves from."}
	ModuleValidation = &Rule{Name: "module-validation", Summary: "A module's inputs pass its validation blocks."}
)

// OwnRules has rules for one config, beside those of its type. A generated config may embed it.
type OwnRules struct{ rules []*Rule }

// NewOwn returns the value for that field.
func NewOwn(rules ...*Rule) OwnRules { return OwnRules{rules} }

func (o OwnRules) ownRules() []*Rule { return o.rules }

// OwnRulesOf returns those of a pointer to a config, which may be nil.
func OwnRulesOf(config any) []*Rule {
	if holder, embeds := config.(interface{ ownRules() []*Rule }); embeds && !reflect.ValueOf(config).IsNil() {
		return holder.ownRules()
	}
	return nil
}
