package rules_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/rules"
)

// problemsOf returns a config's errors and warnings, with the values at some paths made unknown.
func problemsOf(config any, unknown ...string) []diag.Finding {
	root := tree.Build(config)
	for _, path := range unknown {
		root.Override(path)
	}
	return judge(root)
}

// judge runs the rules on a config as it is, without corrections.
func judge(config *tree.Node, settings ...inspect.Setting) []diag.Finding {
	return (&inspect.Resource{Config: inspect.Fixed(config)}).Judge(settings)
}

func TestEachCaseBreaksItsRuleAndNoOther(t *testing.T) {
	for _, c := range loadCases(t) {
		problems := problemsOf(c.config)
		if c.verdict == passes || c.verdict == mended {
			assert.Empty(t, problems, c.source)
			continue
		}
		// The error about a cut also comes for a number that the case's rule refuses for being cut to 0.
		besideCut := func(problems []diag.Finding) []diag.Finding {
			return slices.DeleteFunc(problems, func(problem diag.Finding) bool {
				return c.verdict == refused && c.rule != "number-cut" && problem.Rule == "number-cut" && problem.Value == "4294967296"
			})
		}
		problems = besideCut(problems)
		assert.NotEmpty(t, problems, c.source)
		for _, problem := range problems {
			assert.Equal(t, c.rule, problem.Rule, "%s: %v", c.source, problem)
			assert.True(t, strings.HasSuffix(problem.Remedy, "."), "%s has no remedy: %v", c.source, problem)
		}
		assert.Empty(t, besideCut(judge(tree.Build(c.config), inspect.Setting{Disable: []string{c.rule}})), "%s with its rule turned off", c.source)
	}
}

func TestEachRuleHasAFailingAndAPassingCase(t *testing.T) {
	// The provider's own block is no resource, and has a test of its own.
	failing, passing := map[string]bool{"provider-config": true}, map[string]bool{"provider-config": true}
	for _, c := range loadCases(t) {
		switch {
		case c.rule == corrected:
		case c.verdict == passes:
			passing[c.rule] = true
		default:
			failing[c.rule] = true
		}
	}
	names := rules.Names()
	assert.ElementsMatch(t, names, slices.Collect(maps.Keys(failing)))
	assert.ElementsMatch(t, names, slices.Collect(maps.Keys(passing)))
}

func TestAFaultyValuePassesOnceItIsUnknown(t *testing.T) {
	for _, c := range loadCases(t) {
		// A field that does not exist is a fault whatever its value.
		if len(c.patched) > 0 && c.rule != "manifest-field" && c.rule != "manifest-unknown-field" {
			assert.Empty(t, problemsOf(c.config, c.patched...), c.source)
		}
	}
}

// Whatever an unknown value turns out to be, it might be the value that it replaced.
func TestNoUnknownValueRaisesANewProblem(t *testing.T) {
	for _, c := range loadCases(t) {
		before := len(problemsOf(c.config))
		for _, path := range pathsIn(c.config.ToTerraform(), "") {
			assert.LessOrEqual(t, len(problemsOf(c.config, path)), before, "%s with %s unknown: %v", c.source, path, problemsOf(c.config, path))
		}
	}
}

func pathsIn(value any, prefix string) []string {
	members, _ := value.(map[string]any)
	if list, isList := value.([]any); isList {
		members = map[string]any{}
		for i, item := range list {
			members[fmt.Sprint(i)] = item
		}
	}
	var paths []string
	for key, member := range members {
		// An override's path cannot spell a key with a dot.
		if !strings.Contains(key, ".") {
			paths = append(append(paths, prefix+key), pathsIn(member, prefix+key+".")...)
		}
	}
	return paths
}

// Validate can be called on any block, where rules find no owner to look at.
func TestABlockOfAValidConfigIsValidAlone(t *testing.T) {
	for _, c := range loadCases(t) {
		root := tree.Build(c.config)
		root.Walk(func(n *tree.Node) {
			if n.Schema() == nil {
				return
			}
			block, _ := tree.As[any](n)
			problems := problemsOf(block)
			if c.verdict == passes && !unjudgedInPlace[c.rule] {
				assert.Empty(t, problems, "%s: %s", c.source, n.Path())
			}
		})
	}
}

// unjudgedInPlace are the rules with a passing case that passes only because the provider drops
// the block, or the API server skips it, in that place.
var unjudgedInPlace = map[string]bool{"labels": true, "selector-expression": true, "env-name": true, "pod-references": true, "volume-reference": true}
