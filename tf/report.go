package tf

import (
	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// Report takes the findings of a rule given to [AddRule], and says what the rule is visiting.
//
// A field is a path as in Go, such as "Image" or `Resources.Limits["cpu"]`, and is "" for the block
// itself. The message continues a sentence that starts with the field and its value. A finding on
// a field whose value only Terraform knows is dropped, so a rule need not test for tokens in the
// field that it reports.
type Report struct {
	rule         string
	object       *tree.Node
	reporter     *check.Reporter
	keepsUnknown bool
}

// Construct returns the path of the construct that holds the block.
func (r *Report) Construct() string { return r.reporter.Construct }

// Type returns that construct's Terraform type, such as "kubernetes_deployment_v1".
func (r *Report) Type() string { return r.reporter.Type }

// Kind returns the kind of the Kubernetes object that the construct declares, such as "Deployment", or "".
func (r *Report) Kind() string { return r.reporter.Kind }

// Path returns the Go field path of the block in its config, which for the config itself is "".
func (r *Report) Path() string { return r.object.Written().Path().InGo() }

// EvenIfUnknown returns a report that keeps findings on values that only Terraform knows.
func (r *Report) EvenIfUnknown() *Report { return &Report{r.rule, r.object, r.reporter, true} }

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
	if r.keepsUnknown || !at.IsUnknown() {
		r.reporter.Add(at, diag.Finding{Rule: r.rule, Severity: severity, Message: message, Remedy: remedy})
	}
}
