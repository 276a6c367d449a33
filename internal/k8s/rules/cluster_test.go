package rules_test

import (
	"encoding/json"
	"flag"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/test/accuracy/pool"
)

var only = flag.String("cases", "", "apply the cases of the rules that match this pattern; all of them take minutes")

const drawnCases = 40

// toApply returns the cases that -cases names, or else every trap and this commit's part of the others.
func toApply(t *testing.T) (cases []ruleCase) {
	t.Helper()
	selected := regexp.MustCompile(*only)
	var others []ruleCase
	for _, c := range loadCases(t) {
		switch {
		case c.rule == corrected || !selected.MatchString(c.rule):
		case *only != "" || c.verdict == trapped || c.rule == "api-removed" || c.rule == "never-settles":
			cases = append(cases, c)
		default:
			others = append(others, c)
		}
	}
	return append(cases, pool.Draw(t, others, drawnCases)...)
}

func TestTheRealStackAgreesWithEachCase(t *testing.T) {
	cluster := testbed.StartCluster(t)
	var together []ruleCase
	for _, c := range toApply(t) {
		if c.verdict != crashes {
			together = append(together, c)
			continue
		}
		_, err := workspaceOf(t, cluster, []ruleCase{c}).Try("apply", "-auto-approve", "-no-color")
		assert.ErrorContains(t, err, "panic", c.source)
	}

	// One fault that validate finds would keep every other case from being applied.
	refusals := map[string]string{}
	for _, diagnostic := range workspaceOf(t, cluster, together).Diagnostics() {
		if diagnostic.Severity == "error" {
			require.NotNil(t, diagnostic.Range, "%+v", diagnostic)
			refusals[strings.TrimSuffix(diagnostic.Range.Filename, ".tf.json")] = diagnostic.Summary + diagnostic.Detail
		}
	}
	// So would one that the plan of a manifest finds.
	var workspace *testbed.Workspace
	var applied map[string]bool
	for known := -1; len(applied) == 0 && known < len(refusals); {
		known = len(refusals)
		workspace = workspaceOf(t, cluster, slices.DeleteFunc(slices.Clone(together), func(c ruleCase) bool { return refusals[c.name] != "" }))
		applied = apply(t, workspace, refusals)
	}

	var replanned []ruleCase
	for _, c := range together {
		switch {
		case c.verdict == refused:
			assert.NotEmpty(t, refusals[c.name], "%s was not refused", c.source)
		case !applied[c.name]:
			t.Errorf("%s was not applied: %s", c.source, refusals[c.name])
		case nextActions[c.outcome] != "" || c.rule == "never-settles":
			replanned = append(replanned, c)
		case c.verdict == trapped:
			confirmTrap(t, c, cluster)
		}
	}
	confirmNextPlan(t, replanned, workspace)
}

func workspaceOf(t *testing.T, cluster *testbed.Cluster, cases []ruleCase) *testbed.Workspace {
	t.Helper()
	workspace := testbed.NewWorkspace(t, testbed.Terraform)
	workspace.Require(testbed.Kubernetes)
	workspace.Connect(cluster)
	for _, c := range cases {
		c.write(t, workspace, c.config.ToTerraform())
	}
	workspace.Init()
	return workspace
}

func (c ruleCase) write(t *testing.T, workspace *testbed.Workspace, body map[string]any) {
	t.Helper()
	file, err := json.Marshal(map[string]any{"resource": map[string]any{c.base.Type: map[string]any{c.name: body}}})
	require.NoError(t, err)
	workspace.Write(c.name+".tf.json", string(file))
}

// changedResource finds the name in the error about an inconsistent result, which has no address.
var changedResource = regexp.MustCompile(`^When applying changes to \w+\.([\w-]+)`)

// apply returns the names of the resources that were created, and adds the others' errors to refusals.
func apply(t *testing.T, workspace *testbed.Workspace, refusals map[string]string) map[string]bool {
	t.Helper()
	output, err := workspace.Try("apply", "-auto-approve", "-json", "-parallelism=40")
	applied := map[string]bool{}
	for line := range strings.Lines(output) {
		var event struct {
			Type       string
			Hook       struct{ Resource struct{ Addr string } }
			Diagnostic struct{ Severity, Summary, Detail, Address string }
		}
		require.NoError(t, json.Unmarshal([]byte(line), &event), line)
		_, name, _ := strings.Cut(event.Hook.Resource.Addr+event.Diagnostic.Address, ".")
		if inconsistent := changedResource.FindStringSubmatch(event.Diagnostic.Detail); inconsistent != nil {
			name = inconsistent[1]
		}
		if event.Type == "apply_complete" {
			applied[name] = true
		} else if event.Diagnostic.Severity == "error" {
			require.NotContains(t, event.Diagnostic.Summary, "Plugin did not respond", "a case crashed the provider: %v", err)
			refusals[name] = event.Diagnostic.Summary + event.Diagnostic.Detail
		}
	}
	return applied
}

// nextActions has the outcomes that show in the next plan.
var nextActions = map[string]string{"the plan never settles": "update", "each apply replaces it": "delete+create"}

// confirmNextPlan wants each case's action. Those with no outcome show that their base is not the cause.
func confirmNextPlan(t *testing.T, cases []ruleCase, workspace *testbed.Workspace) {
	t.Helper()
	if len(cases) == 0 {
		return
	}
	var targets []string
	for _, c := range cases {
		targets = append(targets, "-target="+c.base.Type+"."+c.name)
	}
	changes := testbed.Changes(workspace.Plan(targets...))
	for _, c := range cases {
		address := c.base.Type + "." + c.name
		planned := ""
		for _, change := range changes {
			if action, changed := strings.CutSuffix(change, " "+address); changed {
				planned = action
			}
		}
		assert.Equal(t, nextActions[c.outcome], planned, "the next plan of %s", c.source)
	}
}

func confirmTrap(t *testing.T, c ruleCase, cluster *testbed.Cluster) {
	t.Helper()
	path, text, _ := strings.Cut(c.outcome, " is ")
	var object, want any
	require.NoError(t, yaml.Unmarshal([]byte(text), &want), c.source)
	cluster.Get(t, c.base.API+"/"+c.objectName, &object)
	assert.Equal(t, want, dig(object, path), c.source)
}
