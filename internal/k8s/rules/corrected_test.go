package rules_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/corrections"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

func (c ruleCase) asSynthesized() map[string]any {
	root := tree.Build(c.config)
	return corrections.Apply(root, inspect.Context{}).Body(root, tree.Encoding{})
}

func TestOnlyAConfigWithATrapIsCorrected(t *testing.T) {
	for _, c := range loadCases(t) {
		if c.rule != corrected {
			continue
		}
		written := c.config.ToTerraform()
		assert.Equal(t, c.verdict == passes, assert.ObjectsAreEqual(written, c.asSynthesized()), "%s: %v", c.source, c.asSynthesized())
		assert.Equal(t, written, c.config.ToTerraform(), "%s: the config itself has changed", c.source)
	}
}

// The releases wrote each config as it is, so that is what an upgrade starts from.
func TestAnUpgradeMendsEachObjectAndReplacesNone(t *testing.T) {
	cluster := testbed.StartCluster(t)
	cases := slices.DeleteFunc(loadCases(t), func(c ruleCase) bool { return c.verdict != mended })
	uids := func() map[string]any {
		found := map[string]any{}
		for _, c := range cases {
			var object any
			cluster.Get(t, c.base.API+"/"+c.objectName, &object)
			found[c.source] = dig(object, "metadata.uid")
		}
		return found
	}
	workspace := workspaceOf(t, cluster, cases)
	workspace.Apply("-parallelism=40")
	confirmNextPlan(t, slices.DeleteFunc(slices.Clone(cases), func(c ruleCase) bool { return nextActions[c.outcome] == "" }), workspace)
	before := uids()

	for _, c := range cases {
		c.write(t, workspace, c.asSynthesized())
	}
	workspace.Apply("-parallelism=40")
	assert.Equal(t, before, uids())
	assert.Empty(t, testbed.Changes(workspace.Plan()))

	// An object that cannot take its value in place gets it with its next replacement, as a new one does.
	var waiting []ruleCase
	var replaced []string
	for _, c := range cases {
		if outcome, waits := strings.CutSuffix(c.outcome, ", once replaced"); waits {
			c.outcome = outcome
			waiting, replaced = append(waiting, c), append(replaced, "-replace="+c.base.Type+"."+c.name)
		} else if nextActions[outcome] == "" {
			confirmTrap(t, c, cluster)
		}
	}
	workspace.Apply(replaced...)
	for _, c := range waiting {
		confirmTrap(t, c, cluster)
	}
	assert.Empty(t, testbed.Changes(workspace.Plan()))
}
