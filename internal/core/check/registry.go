package check

import (
	"slices"
	"strconv"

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
	// of a dynamic block, which is unknown to the objects around it. In the registry it may be nil.
	Check func(object *tree.Node, report *Reporter)
}

// Finding returns a finding of the rule that is about no value in a tree.
func (r *Rule) Finding(path, message, remedy string) diag.Finding {
	return diag.Finding{Rule: r.Name, Severity: r.Severity, Path: path, Message: message, Remedy: remedy}
}

// Section is the rules about one topic, and a heading in the docs.
type Section struct {
	Title string
	Rules []*Rule
}

var registry = []Section{{"Every provider and module", []*Rule{
	required, blockCount, Encodable, ComposedText, templateSyntax, templateReference, templateFunction, lostToken, FunctionEscape, IdleAspect, DependencyCycle,
	Misuse, OverrideGap, ProviderAlias, StableAddress, ModuleValidation, ruleName,
}}}

// Register adds rules to the one list of all that a program has. Call it from an init function.
func Register(title string, rules ...*Rule) {
	for _, rule := range rules {
		if Lookup(rule.Name) != nil {
			panic("kubesynth: two rules are named " + rule.Name)
		}
	}
	registry = append(registry, Section{title, rules})
}

// Sections returns the registered rules.
func Sections() []Section { return slices.Clone(registry) }

// Lookup returns the registered rule of a name, or nil.
func Lookup(name string) *Rule {
	for _, section := range registry {
		for _, rule := range section.Rules {
			if rule.Name == name {
				return rule
			}
		}
	}
	return nil
}

// Names returns the name of each registered rule.
func Names() (names []string) {
	for _, section := range registry {
		for _, rule := range section.Rules {
			names = append(names, rule.Name)
		}
	}
	return names
}

var ruleName = &Rule{Name: "rule-name", Severity: diag.Warning, Summary: "A name given to `tf.DisableRules` is that of a rule which can be turned off."}

// CannotDisable returns the warning about a name that turns none of some rules off.
func CannotDisable(name string, names []string) (finding diag.Finding, idle bool) {
	switch rule := Lookup(name); {
	case rule != nil && rule.Mandatory:
		finding = ruleName.Finding("DisableRules", "cannot be turned off, since a value would be lost", "Mend what it reports.")
	case !slices.Contains(names, name):
		finding = ruleName.Finding("DisableRules", "is not the name of a rule", "Use the name in brackets at the end of a problem.")
		finding.Suggestion = diag.Nearest(name, names)
	default:
		return finding, false
	}
	finding.Value = strconv.Quote(name)
	return finding, true
}

// These have their checks elsewhere: in the runtime, or beside Terraform's functions.
var (
	Misuse           = &Rule{Name: "misuse", Summary: "A setter has something to change, and `DependsOn` and `ReplaceTriggeredBy` hold only resources and references."}
	OverrideGap      = &Rule{Name: "override-gap", Summary: "A block that an override adds to a list sets each field that synth would [correct](configs.md#corrected-values)."}
	ProviderAlias    = &Rule{Name: "provider-alias", Summary: "No two blocks of one provider in a stack have the same alias, or both none."}
	StableAddress    = &Rule{Name: "stable-address", Summary: "No other resource has a resource's stable address, or the one that it moves from."}
	ModuleValidation = &Rule{Name: "module-validation", Summary: "A module's inputs pass its validation blocks."}
)
