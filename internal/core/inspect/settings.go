package inspect

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
)

// Setting is one thing that a program has said about the constructs at and below a path.
// The commands read its JSON form from the output folder.
type Setting struct {
	Scope string `json:"scope"`
	// Disable has the names of rules that are turned off.
	Disable []string `json:"disable,omitempty"`
	// Strict makes each warning an error.
	Strict bool `json:"strict,omitempty"`
	// External holds for the whole app.
	External *External `json:"external,omitempty"`
	// Rule is the name of a rule that the program adds.
	Rule string `json:"rule,omitempty"`
	// Value is that rule, as a *check.Rule for one on blocks, or anything else that the plugin takes.
	Value any           `json:"-"`
	At    diag.Position `json:"-"`
}

// External is an object that something other than the app makes, or fills in. The case of Kind
// does not matter. An empty Namespace stands for any, or none.
type External struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// Settings are in the order of the program's calls.
type Settings []Setting

// Contains reports whether a construct's path is at or below another.
func Contains(outer, inner string) bool {
	below, ok := strings.CutPrefix(inner, outer)
	return ok && (outer == "" || below == "" || below[0] == '/')
}

// Disables reports whether a rule is turned off for a construct.
func (s Settings) Disables(scope, rule string) bool {
	return slices.ContainsFunc(s, func(each Setting) bool { return slices.Contains(each.Disable, rule) && Contains(each.Scope, scope) }) &&
		(Rules()[rule] == nil || !Rules()[rule].Mandatory)
}

// Apply returns what becomes of findings about a construct: some are turned off, and warnings may be errors.
// A notice is shown as a warning, but is never an error, since it is about a step that the user has asked for.
func (s Settings) Apply(scope string, findings ...diag.Finding) (kept []diag.Finding) {
	for _, finding := range findings {
		switch {
		case s.Disables(scope, finding.Rule):
			continue
		case finding.Severity == diag.Notice:
			finding.Severity = diag.Warning
		case slices.ContainsFunc(s, func(each Setting) bool { return each.Strict && Contains(each.Scope, scope) }):
			finding.Severity = diag.Error
		}
		kept = append(kept, finding)
	}
	return kept
}

func (s Settings) blockRules(scope string) (rules []*check.Rule) {
	for _, each := range s {
		if rule, is := each.Value.(*check.Rule); is && Contains(each.Scope, scope) && !s.Disables(scope, rule.Name) {
			rules = append(rules, rule)
		}
	}
	return rules
}

// OwnRules returns the names of the rules that the program adds.
func (s Settings) OwnRules() (names []string) {
	for _, each := range s {
		if each.Rule != "" {
			names = append(names, each.Rule)
		}
	}
	return names
}

// Externals returns the objects that something other than the app makes.
func (s Settings) Externals() (objects []External) {
	for _, each := range s {
		if each.External != nil {
			objects = append(objects, *each.External)
		}
	}
	return objects
}

// Idle returns a warning for each name in one of the settings that turns nothing off.
func (s Settings) Idle(setting Setting) (findings []diag.Finding) {
	for _, name := range setting.Disable {
		finding := check.RuleName.About("DisableRules", "cannot be turned off, since a value would be lost", "Mend what it reports.")
		switch rule := Rules()[name]; {
		case rule == nil && !slices.Contains(s.OwnRules(), name):
			finding.Message, finding.Remedy = "is not the name of a rule", "Use the name in brackets at the end of a problem."
			finding.Suggestion = diag.Nearest(name, append(slices.Sorted(maps.Keys(Rules())), s.OwnRules()...))
		case rule == nil || !rule.Mandatory:
			continue
		}
		finding.Subject, finding.Position, finding.Value = setting.Scope, setting.At, strconv.Quote(name)
		findings = append(findings, finding)
	}
	return findings
}
