package check

import (
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// Reporter takes the findings about one resource.
type Reporter struct {
	// Declared reports whether the stack has an address such as var.region. It may be nil.
	Declared func(address string) bool
	// Construct, Type and Kind tell a user's rule what it visits: a path, a Terraform type and what that makes.
	Construct, Type, Kind string

	rule  *Rule
	found []Found
	// byPath has the indexes in found.
	byPath map[string][]int
}

// Found is a finding, and the path of its value in what the user wrote.
type Found struct {
	diag.Finding
	At tree.Path
}

// Run has a rule look at an object.
func (r *Reporter) Run(rule *Rule, n *tree.Node) {
	r.rule = rule
	rule.Check(n, r)
}

// Found returns the findings in the order of their values.
func (r *Reporter) Found() []Found {
	return slices.SortedStableFunc(slices.Values(r.found), func(a, b Found) int { return a.At.Compare(b.At) })
}

// At returns what has been found at a value, or at the one that it is derived from.
func (r *Reporter) At(n *tree.Node) (findings []diag.Finding) {
	if r.found != nil {
		for _, index := range r.byPath[n.Written().Path().String()] {
			findings = append(findings, r.found[index].Finding)
		}
	}
	return findings
}

// Report records a finding of the running rule about a value; use Node.At for a field that is not set.
// The message continues a sentence that begins with the field and its value, as in "is not a port
// number", and so must not repeat the value, which may be sensitive. The remedy is a whole sentence.
func (r *Reporter) Report(at *tree.Node, message, remedy string) {
	r.Add(at, r.rule.Finding(message, remedy))
}

// Add records any rule's finding about a value. A repeat is dropped.
func (r *Reporter) Add(at *tree.Node, finding diag.Finding) {
	finding = at.Place(finding)
	if slices.ContainsFunc(r.At(at), func(other diag.Finding) bool {
		return other.String() == finding.String() && other.Severity == finding.Severity
	}) {
		return
	}
	if r.byPath == nil {
		r.byPath = map[string][]int{}
	}
	path := at.Written().Path()
	r.byPath[path.String()] = append(r.byPath[path.String()], len(r.found))
	r.found = append(r.found, Found{finding, path})
}
