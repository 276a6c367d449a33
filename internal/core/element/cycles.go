package element

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// cycleFinding has the line of each block of a cycle that is ours, and is about the first of those. members are by construct path.
func cycleFinding(cycle []check.Dependency, members map[string]*Member) diag.Finding {
	first := max(0, slices.IndexFunc(cycle, func(d check.Dependency) bool { return members[d.Block.Construct] != nil && d.Path != "" }))
	cycle = slices.Concat(cycle[first:], cycle[:first])
	var names []string
	var places []diag.Finding
	for _, dependency := range cycle {
		place := diag.Finding{Path: dependency.Path}
		if m := members[dependency.Block.Construct]; m != nil {
			place = m.place(diag.Finding{Path: m.goPathOf(dependency.Path)})
		}
		names, places = append(names, dependency.Block.Construct), append(places, place)
	}
	finding := check.DependencyCycle.Finding(places[0].Path, "refers to its own block, which Terraform refuses", "Use the value itself, or a local for both places.")
	finding.Subject, finding.Position = names[0], places[0].Position
	if len(cycle) > 1 {
		finding.Message = "makes a cycle, which Terraform cannot order: " + names[0] + " waits for " + strings.Join(append(names[1:], names[0]), ", which waits for ")
		finding.Remedy = "Remove one of these dependencies. A name given as plain text makes none."
	}
	for _, place := range places[1:] {
		if place.Position != (diag.Position{}) {
			finding.Related = append(finding.Related, place.Position)
		}
	}
	return finding
}

// goPathOf turns a path in the member's JSON into one in its config, as far as that goes.
func (m *Member) goPathOf(path string) string {
	if index, ok := strings.CutPrefix(path, "depends_on."); ok {
		return "DependsOn[" + index + "]"
	}
	n := m.build(false)
	for step := range strings.SplitSeq(path, ".") {
		var next *tree.Node
		if i, err := strconv.Atoi(step); err == nil && n.IsList() && i >= 0 && i < len(n.Items()) {
			next = n.Items()[i]
		} else if n.Plan() != nil && n.Plan().Field(step) != nil {
			next = n.Get(step)
		} else if n.IsMap() {
			next = n.Lookup(step)
		}
		if next == nil || next.IsAbsent() {
			break
		}
		n = next
	}
	return n.Path()
}
