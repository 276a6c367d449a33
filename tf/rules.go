package tf

import (
	"fmt"
	"slices"

	"github.com/aws/constructs-go/constructs/v10"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/bridge"
	"github.com/kubesynth/kubesynth/internal/core/caller"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// DisableRules turns rules off, by name, for a construct and everything in it: a resource, a stack or the app.
// A name that no rule has gets a warning, and so does "encodable", which cannot be turned off.
func DisableRules(scope constructs.IConstruct, names ...string) {
	app, path := bridge.Locate(scope)
	app.Add(inspect.Setting{Scope: path, Disable: slices.Clone(names)})
}

// AddRule runs a rule, at synth and in kubesynth check, on every config or block of one type at or below scope, such as
// *podspec.Container or *deploymentv1.DeploymentV1Config. It sees the values as aspects and
// overrides left them, with each reference to a literal replaced by that literal. It must not create
// constructs. A kubernetes_manifest of a built-in kind counts as the typed config
// for that kind, less the fields that the type lacks.
func AddRule[ConfigOrBlock interface{ ToHcl() string }](scope constructs.IConstruct, name string, rule func(block ConfigOrBlock, report *Report)) {
	app, path := bridge.Locate(scope)
	app.Add(inspect.Setting{Scope: path, Rule: name, Value: &check.Rule{Name: name, Check: func(object *tree.Node, reporter *check.Reporter) {
		block, ok := tree.As[ConfigOrBlock](object)
		if !ok {
			return
		}
		defer func() {
			if failure := recover(); failure != nil {
				finding := diag.Finding{Rule: name, Message: fmt.Sprintf("made the rule panic: %v", failure), Remedy: "Mend the rule; unset fields are nil."}
				finding.Related = []diag.Position{caller.OfPanic()}
				reporter.Add(object, finding)
			}
		}()
		rule(block, &Report{rule: name, object: object, reporter: reporter})
	}}})
}

// FailOnWarnings makes each warning of a rule an error, for a construct and everything in it.
// Turn off those that you accept with [DisableRules].
func FailOnWarnings(scope constructs.IConstruct) {
	app, path := bridge.Locate(scope)
	app.Add(inspect.Setting{Scope: path, Strict: true})
}
