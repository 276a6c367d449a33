package updates

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/cli/check"
	"github.com/kubesynth/kubesynth/internal/cli/diff"
	plans "github.com/kubesynth/kubesynth/internal/k8s/load/plan"
	"github.com/kubesynth/kubesynth/internal/k8s/load/stacks"
	"github.com/kubesynth/kubesynth/internal/terraform/source"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/test/accuracy/pool"
)

var withPublic = flag.Bool("public", false, "also edit the public manifests in ../shared")

const poolSize, drawnEdits = 500, 25

// A harm is what a real apply did with an edit.
type harm string

const (
	harmless harm = "in place"
	refused  harm = "refused"
	ignored  harm = "ignored"
	lostData harm = "replaced, data lost"
	replaced harm = "replaced"
	ranAgain harm = "a Job runs again"
	stale    harm = "an old value stays"
)

// deserved has the worst finding that check should give for each harm.
var deserved = map[harm]string{refused: "error", ignored: "error", lostData: "error", replaced: "warning", stale: "warning", harmless: "nothing", ranAgain: "nothing"}

// rulesOnChanges are those that judge the edit. The others judge the config, and are measured in test/accuracy.
var rulesOnChanges = strings.Fields("address-changed already-exists claim-growth data-loss replacement update-ignored update-refused value-inherited value-stays")

type finding struct{ Severity, Rule, Address, Message string }

func TestCheckForeseesWhatAnApplyDoes(t *testing.T) {
	b := newBench(t, deleters)
	sampler := newSampler(t, b)
	missesFile := fmt.Sprintf("testdata/misses/seed-%d.txt", *seed)
	if *withPublic {
		missesFile = strings.Replace(missesFile, "seed-", "public-seed-", 1)
	}
	edits := append(sampler.known(), toTry(t, sampler.sample(poolSize), pool.Lines(t, missesFile))...)
	edits = slices.DeleteFunc(edits, func(e edit) bool { return !sampler.isSound(e) })
	stack := newStack(t, b.cluster, edits)

	stack.write(func(e edit) object { return e.before })
	uncreated := stack.apply()
	uids, before := map[int]string{}, map[int]object{}
	for index := range edits {
		if uncreated[stack.address(index)] == "" {
			uids[index], before[index] = stack.observe(index)
		} else {
			stack.edits[index].root = nil // Another has its port or its address.
		}
	}
	stack.write(func(e edit) object { return e.after })
	planned, findings := stack.check()
	shown := stack.shown()
	failures := stack.apply("plan")
	unsettled := changed(stack.Plan())

	tally := tally{counts: map[harm]map[string]int{}, misses: map[string]string{}}
	for index, e := range stack.edits {
		address := stack.address(index)
		if e.root == nil || contention.MatchString(failures[address]) {
			continue
		}
		outcome, detail := refused, failures[address]
		switch {
		case planned[address].Replace() && holdsData(e):
			outcome = lostData
		case planned[address].Replace() && strings.HasPrefix(address, "kubernetes_job"):
			outcome = ranAgain
		case planned[address].Replace():
			outcome = replaced
		case detail == "":
			uid, live := stack.observe(index)
			require.Equal(t, uids[index], uid, "%s", e)
			assert.True(t, shown[address] || differences("", live, before[index]) == nil, "the diff lacks %s: %v", e, differences("", live, before[index]))
			detail = strings.Join(differences("", live, sampler.sweepOf(e.root).created(e.after).live), "; ")
			if outcome = harmless; unsettled[address] != nil {
				outcome = ignored
			} else if detail != "" {
				outcome = stale
			}
		}
		tally.add(e, outcome, findings[address], detail)
	}
	tally.log(t)
	pool.Pinned(t, missesFile, tally.misses)
	for _, outcome := range []harm{refused, ignored, replaced, harmless} {
		assert.NotEmpty(t, tally.counts[outcome], "no edit had the outcome %q", outcome)
	}
}

// toTry returns this commit's part of the pool, and each edit that a pinned miss names.
func toTry(t *testing.T, edits []edit, pinned []string) []edit {
	drawn := pool.Draw(t, edits, drawnEdits)
	return slices.DeleteFunc(slices.Clone(edits), func(e edit) bool {
		return !slices.ContainsFunc(drawn, func(other edit) bool { return other.name == e.name }) &&
			!slices.ContainsFunc(pinned, func(miss string) bool { return strings.HasSuffix(miss, ": "+e.String()) })
	})
}

// deleters are the controllers without which some objects cannot be replaced.
const deleters = ",namespace-controller,garbage-collector-controller,persistentvolume-protection-controller,persistentvolumeclaim-protection-controller"

var contention = regexp.MustCompile(`already allocated|failed to allocate`)

func holdsData(e edit) bool {
	text := asJSON(e.before)
	return strings.Contains(e.root.name, "persistent_volume") || e.root.name == "kubernetes_namespace_v1" ||
		strings.Contains(text, `"when_deleted":"Delete"`) && strings.Contains(text, `"volume_claim_template"`)
}

func changed(plan *tfjson.Plan) map[string]tfjson.Actions {
	actions := map[string]tfjson.Actions{}
	for _, change := range plan.ResourceChanges {
		if !change.Change.Actions.NoOp() {
			actions[change.Address] = change.Change.Actions
		}
	}
	return actions
}

// A stack has one resource for each edit.
type stack struct {
	*testbed.Workspace
	t       *testing.T
	cluster *testbed.Cluster
	edits   []edit
}

func newStack(t *testing.T, cluster *testbed.Cluster, edits []edit) *stack {
	workspace := testbed.NewWorkspace(t, testbed.Terraform)
	workspace.Require(testbed.Kubernetes)
	workspace.Connect(cluster)
	workspace.Env = append(workspace.Env, "GOGC=800")
	workspace.Init()
	return &stack{workspace, t, cluster, edits}
}

func nameOf(index int) string { return fmt.Sprintf("e%07d", index) }

func (s *stack) address(index int) string {
	if s.edits[index].root == nil {
		return ""
	}
	return s.edits[index].root.name + "." + nameOf(index)
}

func (s *stack) write(side func(edit) object) {
	resources := map[string]object{}
	for index, e := range s.edits {
		if e.root != nil {
			resources[e.root.name] = with(resources[e.root.name], nameOf(index), named(side(e), nameOf(index)))
		}
	}
	s.Write("main.tf.json", asJSON(object{"resource": resources}))
}

// apply returns the errors by address.
func (s *stack) apply(plan ...string) map[string]string {
	output, err := s.Try(append([]string{"apply", "-auto-approve", "-json"}, plan...)...)
	failures := map[string]string{}
	for line := range strings.Lines(output) {
		var event struct {
			Diagnostic struct{ Severity, Address, Summary, Detail string }
		}
		require.NoError(s.t, json.Unmarshal([]byte(line), &event), line)
		if said := event.Diagnostic; said.Severity == "error" {
			require.NotEmpty(s.t, said.Address, "%v", err)
			failures[said.Address] += said.Summary + " " + said.Detail
		}
	}
	return failures
}

// check keeps a plan in the file "plan", and returns its changes and the findings about them by address.
func (s *stack) check() (map[string]tfjson.Actions, map[string][]finding) {
	s.Run("plan", "-out=plan")
	shown := s.Run("show", "-json", "plan")
	s.Write("plan.json", shown)
	var plan tfjson.Plan
	require.NoError(s.t, json.Unmarshal([]byte(shown), &plan))
	var output bytes.Buffer
	err := check.Run(s.t.Context(), check.Options{Source: stacks.Source{Plan: filepath.Join(s.Dir, "plan.json")}, JSON: true}, &output, io.Discard)
	var all []finding
	require.NoError(s.t, json.Unmarshal(output.Bytes(), &all), "%v", err)
	byAddress := map[string][]finding{}
	for _, each := range all {
		if slices.Contains(rulesOnChanges, each.Rule) {
			byAddress[each.Address] = append(byAddress[each.Address], each)
		}
	}
	return changed(&plan), byAddress
}

// shown returns the addresses at which the diff of the kept plan has a field.
func (s *stack) shown() map[string]bool {
	planned, err := plans.Load(plans.File{Name: filepath.Join(s.Dir, "plan.json")}, source.Open(s.Dir))
	require.NoError(s.t, err)
	shown := map[string]bool{}
	for _, entry := range diff.Of(planned, nil) {
		shown[entry.Resource] = entry.Edits != nil || entry.Drift != nil
	}
	return shown
}

func (s *stack) observe(index int) (uid string, live object) {
	e := s.edits[index]
	metadata := e.before["metadata"].(object)
	if metadata["namespace"] == nil {
		metadata = with(metadata, "namespace", "default")
	}
	return observe(s.t, s.cluster, address(e.root.name, with(metadata, "name", nameOf(index))), nameOf(index))
}

// A tally counts edits by their harm, and by the worst finding about them.
type tally struct {
	counts map[harm]map[string]int
	// misses has the evidence on each edit that got another finding than it deserved, be it milder or worse.
	misses map[string]string
}

func (y tally) add(e edit, outcome harm, findings []finding, detail string) {
	worst := "nothing"
	for _, each := range findings {
		if worst != "error" {
			worst = each.Severity
		}
	}
	if y.counts[outcome] == nil {
		y.counts[outcome] = map[string]int{}
	}
	y.counts[outcome][worst]++
	if worst != deserved[outcome] {
		y.misses[fmt.Sprintf("%s, got %s: %s", outcome, worst, e)] = fmt.Sprintf("%.300s %v", detail, findings)
	}
}

// log counts the replacements apart, since they are in any plan without check.
func (y tally) log(t *testing.T) {
	group := func(title string, outcomes ...harm) {
		right, total := 0, 0
		for _, outcome := range outcomes {
			row := y.counts[outcome]
			t.Logf("  %-20s %4d errors %4d warnings %4d nothing", outcome, row["error"], row["warning"], row["nothing"])
			right, total = right+row[deserved[outcome]], total+row["error"]+row["warning"]+row["nothing"]
		}
		t.Logf("%s: check was right about %d of %d", title, right, total)
	}
	group("harm that no plan shows", refused, ignored, stale)
	group("replacements, which any plan shows", lostData, replaced, ranAgain)
	group("harmless edits", harmless)
}
