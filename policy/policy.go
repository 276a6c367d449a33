// Package policy holds a program's own rules over all its Kubernetes objects, and what it tells the built-in ones.
//
// A rule here sees each object as the provider will send it, in the API's spelling, whether it was
// written as a typed resource, as a kubernetes_manifest or in YAML. For a rule about one block
// of one resource, see tf.AddRule.
package policy

import (
	"fmt"

	"github.com/aws/constructs-go/constructs/v10"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/bridge"
	"github.com/kubesynth/kubesynth/internal/core/caller"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
)

// AddRule runs a rule at synth, once, on all objects at or below scope: a stack, the app or any
// construct. It runs after the last stack's aspects, and must not create constructs. kubesynth check
// runs it again with the values of a plan.
// Objects for which tf.DisableRules turns the name off are left out.
func AddRule(scope constructs.IConstruct, name string, rule func(objects []*Object, report *Report)) {
	app, path := bridge.Locate(scope)
	app.Add(inspect.Setting{Scope: path, Rule: name, Value: plugin.Policy(func(found []*model.Object) (findings []diag.Finding) {
		objects := make([]*Object, len(found))
		for i, o := range found {
			objects[i] = objectOf(o)
		}
		report := &Report{rule: name}
		defer func() {
			if failure := recover(); failure != nil {
				report.Error(Value{}, fmt.Sprintf("the rule panicked: %v", failure), "Mend the rule.")
				report.findings[len(report.findings)-1].Position = caller.OfPanic()
			}
			findings = report.findings
		}()
		rule(objects, report)
		return nil
	})})
}

// External tells the rules between objects that something outside the app makes an object, or adds
// keys to it. The namespace is "" for a cluster-wide object, or to mean any. It holds for the whole app that scope is in.
func External(scope constructs.IConstruct, kind, namespace, name string) {
	app, path := bridge.Locate(scope)
	app.Add(inspect.Setting{Scope: path, External: &inspect.External{Kind: kind, Namespace: namespace, Name: name}})
}

// Report takes the findings of a rule given to [AddRule].
//
// The message continues a sentence that starts with the field, as the user wrote it, and its value.
// A finding is kept even if the value is unknown, so ask [Value.IsUnknown] first where that should pass.
type Report struct {
	rule     string
	findings []diag.Finding
}

// Error records a problem that fails the synth. related are other values that it rests on.
func (r *Report) Error(at Value, message, remedy string, related ...Value) {
	r.add(diag.Error, at, message, remedy, related)
}

// Warn records a problem as a warning.
func (r *Report) Warn(at Value, message, remedy string, related ...Value) {
	r.add(diag.Warning, at, message, remedy, related)
}

func (r *Report) add(severity diag.Severity, at Value, message, remedy string, related []Value) {
	finding := diag.Finding{Severity: severity, Rule: r.rule, Message: message, Remedy: remedy}
	if o := at.held.Object(); o != nil {
		finding.Subject = o.Subject
		finding = at.held.Place(finding)
	}
	for _, other := range related {
		if other.held.Object() != nil {
			_, position := other.held.Locate()
			finding.Related = append(finding.Related, position)
		}
	}
	r.findings = append(r.findings, finding)
}
