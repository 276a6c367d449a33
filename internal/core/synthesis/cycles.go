package synthesis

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
	first := max(0, slices.IndexFunc(cycle, func(d check.Dependency) bool { return members[d.Block.Construct] != nil && len(d.Path) > 0 }))
	cycle = slices.Concat(cycle[first:], cycle[:first])
	var names []string
	var places []diag.Finding
	for _, dependency := range cycle {
		place := diag.Finding{Path: strings.Join(dependency.Path, ".")}
		if m := members[dependency.Block.Construct]; m != nil {
			place = m.Locate(m.pathOf(dependency.Path), place)
		}
		names, places = append(names, dependency.Block.Construct), append(places, place)
	}
	finding := check.DependencyCycle.About(places[0].Path, "refers to its own block, which Terraform refuses", "Use the value itself, or a local for both places.")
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

// pathOf turns a path in the member's JSON into one in its config, as far as that goes.
func (m *Member) pathOf(inJSON []string) tree.Path {
	n := m.Tree(m.Overrides)
	for i, step := range inJSON {
		next := n.Lookup(step)
		if index, err := strconv.Atoi(step); err == nil && i == 1 && inJSON[0] == "depends_on" {
			return tree.Argument("DependsOn").With(index)
		} else if err == nil && n.IsList() {
			next = n.Descend(index)
		}
		if !next.IsAbsent() {
			n = next
		} else if i > 0 || step != "depends_on" {
			break
		}
	}
	return n.Path()
}
