package rules

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/schema"
)

// reporter takes a clause's findings.
type reporter struct {
	to    *check.Reporter
	rule  *rule
	judge judge
	// ofProvider has the findings about the config that a body is derived from.
	ofProvider []check.Found
}

// report records a finding. The problem continues a sentence that starts with the field and its value.
// In both texts, a name in braces is a field near the value, and is printed as the user would write it.
func (r reporter) report(at *node, problem, remedy string) { r.suggest(at, problem, remedy, nil) }

// suggest is report for a string that may be a misspelling of one of some candidates.
func (r reporter) suggest(at *node, problem, remedy string, candidates []string) {
	if r.judge == providerQuirk && !isSent(at) || r.judge == apiServer && (unjudged(at) || !isWritable(at) || r.isSaid(at, problem)) {
		return
	}
	if at.IsKnown() && lacks(at) && at.Written().IsAbsent() { // It is the zero that stands for no value.
		problem, candidates = isRequired, nil
	}
	if r.rule.applies {
		remedy += costOfEditing(at.Written())
	}
	finding := r.rule.Finding(withNames(problem, at), withNames(remedy, at))
	if text, _ := at.Text(); text != "" && !at.IsSensitive() {
		finding.Suggestion = diag.Nearest(text, candidates)
	}
	r.to.Add(at, finding)
}

// isWritable reports whether the user's form of an object has a place for a value of its body. An older provider may lack it.
func isWritable(at *node) bool {
	return at.Field() == nil || at.From() == nil || at.Written().Path().Compare(at.Parent().Written().Path()) != 0
}

// isSaid reports whether a fault in a body follows from one that the config has, so that one mistake is one error.
func (r reporter) isSaid(at *node, problem string) bool {
	written := at.Written()
	if written.IsAbsent() && written.Field() != nil && written.Field().Required {
		return true
	}
	return slices.ContainsFunc(r.ofProvider, func(found check.Found) bool {
		switch {
		case found.Severity != diag.Error || !found.At.HasPrefix(written.Path()):
			return false
		case found.At.Compare(written.Path()) == 0:
			return found.Rule == r.rule.Name || found.Message == problem || at.IsAbsent() || written.IsAbsent()
		}
		return problem == isIncomplete && (found.Rule == r.rule.Name || found.Rule == "value-dropped")
	})
}

func (r reporter) reportNotAmong(at *node, allowed []string) {
	remedy := `Use one of "` + strings.Join(allowed, `", "`) + `".`
	if at.Written().IsAbsent() {
		remedy = useOneOf(allowed)
	}
	r.suggest(at, "is not an allowed value", remedy, allowed)
}

var fieldInBraces = regexp.MustCompile(`\{[a-z][\w.]*\}`)

// withNames fills in the fields of a sentence about a value.
func withNames(sentence string, at *node) string {
	return fieldInBraces.ReplaceAllStringFunc(sentence, func(inBraces string) string {
		names, near := strings.Split(inBraces[1:len(inBraces)-1], "."), at
		for i, name := range names {
			if found := nearest(near, name); found != nil {
				names[i], near = found.Name(), found
			}
		}
		return strings.Join(names, ".")
	})
}

// nearest returns the shallowest field of a name below a value, or else below the blocks around it. It may be unset, and is nil if there is none.
func nearest(from *node, name string) *node {
	for ; from != nil; from = from.Parent() {
		for queue := []*node{from}; len(queue) > 0; queue = queue[1:] {
			block := queue[0]
			if block.Type().Kind == schema.List {
				block = block.Descend(0).Content()
			}
			if block.Type().Struct == nil || block.IsUnknown() {
				continue
			}
			for _, field := range block.Type().Struct.Fields {
				if field.Name == name {
					return block.At(name)
				} else if field.Type.Innermost() != nil {
					queue = append(queue, block.At(field.Name))
				}
			}
		}
	}
	return nil
}
