package tf

import (
	"fmt"
	"reflect"

	"github.com/aws/constructs-go/constructs/v10"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/bridge"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/placeholder"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// DisableRules turns rules off, by name, for a construct and everything in it: a resource, a stack or the app.
// A name that no rule has gets a warning, and so does "encodable", which cannot be turned off.
func DisableRules(scope constructs.IConstruct, names ...string) {
	app, path := bridge.Locate(scope)
	app.DisableRules(path, names)
}

// AddRule runs a rule at synth on every config or block of one type at or below scope, such as
// *podspec.Container or *deploymentv1.DeploymentV1Config. It sees the values as aspects left them,
// and must not change them or create constructs.
func AddRule[ConfigOrBlock interface{ ToHcl() string }](scope constructs.IConstruct, name string, rule func(block ConfigOrBlock, report *Report)) {
	app, path := bridge.Locate(scope)
	app.AddRule(path, &check.Rule{Name: name, Check: func(object *tree.Node, reporter *check.Reporter) {
		block, ok := object.Source().(ConfigOrBlock)
		if !ok {
			return
		}
		defer func() {
			if failure := recover(); failure != nil {
				reporter.Report(object, fmt.Sprintf("made the rule panic: %v", failure), "Mend the rule; unset fields are nil.")
			}
		}()
		rule(block, &Report{object, reporter})
	}})
}

// Report takes the findings of a rule given to [AddRule].
//
// A field is a path as in Go, such as "Image" or `Resources.Limits["cpu"]`, and is "" for the block
// itself. The message continues a sentence that starts with the field and its value. A finding on a field whose value only Terraform knows
// is dropped, so a rule need not test for tokens and overrides in the field that it reports.
type Report struct {
	object   *tree.Node
	reporter *check.Reporter
}

// Error records a problem that stops the synth.
func (r *Report) Error(field, message, remedy string) { r.add(field, message, remedy, diag.Error) }

// Warn records a problem as a cdktf warning.
func (r *Report) Warn(field, message, remedy string) { r.add(field, message, remedy, diag.Warning) }

func (r *Report) add(path, message, remedy string, severity diag.Severity) {
	at, err := r.object.Follow(path)
	if err != nil {
		r.reporter.Report(r.object, "got a finding that has no place: "+err.Error(), "Mend the rule; it names fields as Go does.")
		return
	}
	if !at.IsUnknown() {
		r.reporter.Add(at, diag.Finding{Severity: severity, Message: message, Remedy: remedy})
	}
}

// Known returns the value of a field, if it is set and does not depend on Terraform.
func Known[T string | float64 | bool](field *T) (value T, known bool) {
	if field == nil || placeholder.Lookup(reflect.ValueOf(field)) != nil {
		return value, false
	}
	switch held := any(*field).(type) {
	case string:
		text, known := tokens.Text(held)
		return any(text).(T), known
	case float64:
		if tokens.IsNumber(held) {
			return value, false
		}
	}
	return *field, true
}
