package updates

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/apprules"
	"github.com/kubesynth/kubesynth/internal/k8s/catalog"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model/sent"
	"github.com/kubesynth/kubesynth/internal/testbed"
	kubernetes "github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/test/accuracy/pool"
	"github.com/kubesynth/kubesynth/tf"
)

const typedEdits, customEdits, drawnDeploys, editsPerStack = 500, 100, 30, 75

// A form is a way to declare an object.
type form string

const (
	generated form = "generated"
	loaded    form = "YAML"
	untyped   form = "manifest"
	custom    form = "custom resource"
)

// A side is an object as one version of a program has it. It is a config if it is generated, and otherwise in the API's spelling.
type side struct {
	form     form
	typeName string
	body     object
}

// A change is an edit for a deploy to make.
type change struct {
	name, about   string
	before, after side
}

func (c *change) String() string {
	return fmt.Sprintf("%s to %s; %s", c.before.form, c.after.form, c.about)
}

func (s side) path(name string) string {
	metadata := with(s.body["metadata"].(object), "name", name)
	if s.form == custom {
		return "/apis/example.com/v1/namespaces/default/" + strings.ToLower(s.body["kind"].(string)) + "s/" + name
	}
	if metadata["namespace"] == nil {
		metadata["namespace"] = "default"
	}
	return address(s.typeName, metadata)
}

func (s side) declare(stack cdktf.TerraformStack, name string) error {
	body := named(s.body, name)
	if s.form == generated {
		config := catalog.Resources[s.typeName].NewConfig()
		err := tree.Decode(body, config)
		if err == nil {
			catalog.Resources[s.typeName].New(stack, &name, config)
		}
		return err
	}
	options := manifest.Options{Forms: &manifest.Forms{}}
	if s.form == untyped {
		options.Forms.Untyped = []string{body["kind"].(string)}
	}
	set, err := manifest.Load(options, manifest.Reader(name, strings.NewReader(asJSON(body))))
	if err == nil {
		set.AddTo(stack)
	}
	return err
}

// sampleChanges has the edits of typed resources in each form, and from one form to another, and then those of custom resources.
func sampleChanges(s *sampler) (changes []*change) {
	random := rand.New(rand.NewPCG(*seed, 2))
	for _, e := range s.sample(typedEdits) {
		forms := pick(random, [][2]form{{generated, generated}, {generated, generated}, {generated, generated}, {loaded, loaded}, {loaded, loaded}, {untyped, untyped}, {loaded, untyped}, {untyped, loaded}})
		as := func(f form, config object) side {
			if f != generated {
				config, _ = sent.Body(tree.FromJSON(config, fields.ResourceOf(e.root.name).Root().Config)).Data().(object)
			}
			return side{f, e.root.name, config}
		}
		// Another name or namespace is another object.
		was, is := e.before["metadata"].(object), e.after["metadata"].(object)
		if e.root.allows(e.before) && e.root.allows(e.after) && was["name"] == unique && is["name"] == unique && was["namespace"] == is["namespace"] && asJSON(e.before) != asJSON(e.after) {
			changes = append(changes, &change{about: e.String(), before: as(forms[0], e.before), after: as(forms[1], e.after)})
		}
	}
	for i := range customEdits {
		before, after := customEdit(random)
		changes = append(changes, &change{about: fmt.Sprint("edit ", i, "; ", before["kind"]), before: side{custom, "", before}, after: side{custom, "", after}})
	}
	for i, c := range changes {
		c.name = nameOf(i)
	}
	return changes
}

func TestADeployMakesAnEditOrChangesNothing(t *testing.T) {
	b := newBench(t, deleters)
	missesFile := fmt.Sprintf("testdata/misses/deploy-seed-%d.txt", *seed)
	if *withPublic {
		missesFile = strings.Replace(missesFile, "seed-", "public-seed-", 1)
	}
	all, pinned := sampleChanges(newSampler(t, b)), pool.Lines(t, missesFile)
	drawn := pool.Draw(t, all, drawnDeploys)
	all = slices.DeleteFunc(slices.Clone(all), func(c *change) bool { return !slices.Contains(drawn, c) && !slices.Contains(pinned, c.String()) })

	tools, fresh := t.TempDir(), testbed.StartClusterWith(t, loneFlags(deleters))
	testbed.Run(t, testbed.Command(t, testbed.Root(t), "go", "build", "-o", tools, "./cmd/kubesynth"))
	testbed.WriteFile(t, filepath.Join(tools, "definitions.yaml"), definitions)
	for _, cluster := range []*testbed.Cluster{b.cluster, fresh} {
		cluster.Kubectl(t, "apply", "-f", filepath.Join(tools, "definitions.yaml"))
		cluster.Kubectl(t, "wait", "--for=condition=established", "crd", "--all")
	}
	s := &score{counts: map[string]map[string]int{}, misses: map[string]string{}}
	t.Run("stacks", func(t *testing.T) {
		for chunk := range slices.Chunk(all, editsPerStack) {
			t.Run(chunk[0].name, func(t *testing.T) {
				t.Parallel()
				s.deploy(&program{T: t, dir: t.TempDir(), cluster: b.cluster, command: filepath.Join(tools, "kubesynth")}, chunk, fresh)
			})
		}
	})
	for _, name := range sorted(s.counts) {
		t.Logf("%-34s %v", name, s.counts[name])
	}
	pool.Pinned(t, missesFile, s.misses)
	assert.NotZero(t, s.counts["all"][equal])
}

// The outcomes.
const equal, renewed, declined, missed = "equal", "equal, made anew", "refused", "missed"

type score struct {
	sync.Mutex
	counts map[string]map[string]int
	misses map[string]string
}

func (s *score) add(t *testing.T, c *change, outcome, evidence string) {
	s.Lock()
	defer s.Unlock()
	for _, group := range []string{"all", fmt.Sprint(c.before.form, " to ", c.after.form)} {
		if s.counts[group] == nil {
			s.counts[group] = map[string]int{}
		}
		s.counts[group][outcome]++
	}
	switch outcome {
	case missed:
		s.misses[c.String()] = c.name + " " + evidence
	case declined:
		t.Logf("refused: %s\n\t%.300s", c, evidence)
	}
}

// deploy counts the edits of which both sides apply and settle by themselves, so that any harm is the update's.
func (s *score) deploy(p *program, changes []*change, fresh *testbed.Cluster) {
	trial := &program{T: p.T, dir: p.TempDir(), cluster: fresh, sides: map[string]side{}}
	for _, c := range changes {
		trial.sides[c.name], trial.sides["e9"+c.name[2:]] = c.after, c.before
	}
	trial.keepSound()
	edits := map[string]*change{}
	p.sides = map[string]side{}
	for _, c := range changes {
		if trial.sides[c.name].body != nil && trial.sides["e9"+c.name[2:]].body != nil {
			edits[c.name], p.sides[c.name] = c, c.before
		}
	}
	p.keepSound()
	maps.DeleteFunc(edits, func(name string, _ *change) bool { return p.sides[name].body == nil })
	uids, before := map[string]string{}, map[string]object{}
	for name, c := range edits {
		uids[name], before[name] = observe(p.T, p.cluster, c.before.path(name), name)
		p.sides[name] = c.after
	}
	undo := func(name, outcome, evidence string) {
		if c := edits[name]; c != nil {
			p.sides[name] = c.before
			if delete(edits, name); !contention.MatchString(evidence) { // Another has its port or its address.
				s.add(p.T, c, outcome, evidence)
			}
		}
	}
	for {
		printed, succeeded := p.deploy("--auto-approve")
		if succeeded {
			break
		}
		require.Contains(p, printed, "kubesynth: ")
		count, refusals := len(edits), refusal.FindAllStringSubmatch(printed, -1)
		for name, c := range edits {
			if uid, live := observe(p.T, p.cluster, c.before.path(name), name); refusals != nil {
				require.Equal(p, uids[name]+asJSON(before[name]), uid+asJSON(live), "%s has changed, though the deploy said:\n%s", c, printed)
			}
		}
		for _, found := range refusals {
			undo(editName.FindString(found[0]), declined, found[0])
		}
		if failure := printed[strings.LastIndex(printed, "kubesynth: "):]; refusals == nil {
			for _, name := range editName.FindAllString(failure, -1) {
				undo(name, missed, failure)
			}
		}
		require.Less(p, len(edits), count, printed)
	}
	unsettled, _ := p.deploy()
	for name, c := range edits {
		uid, live := observe(p.T, p.cluster, c.after.path(name), name)
		_, want := observe(p.T, fresh, c.after.path(name), name)
		switch wrong := differences("", live, want); {
		case wrong != nil:
			s.add(p.T, c, missed, strings.Join(wrong, "; "))
		case !strings.Contains(unsettled, "No changes.") && strings.Contains(unsettled, name):
			s.add(p.T, c, missed, "the next deploy has a change: "+unsettled)
		case uid != uids[name]:
			s.add(p.T, c, renewed, "")
		default:
			s.add(p.T, c, equal, "")
		}
	}
}

var (
	editName = regexp.MustCompile(`e\d{7}`)
	refusal  = regexp.MustCompile(`(?m)^error: \S+ \[[a-z-]+\]\n.*`)
)

// A program has one stack, with an object for each name.
type program struct {
	*testing.T
	dir, command string
	cluster      *testbed.Cluster
	sides        map[string]side
}

// synth leaves out the objects that do not pass.
func (p *program) synth() {
	for {
		var failures []error
		err := tf.Run(&cdktf.AppConfig{Outdir: new(filepath.Join(p.dir, "cdktf.out"))}, func(app cdktf.App) {
			stack := cdktf.NewTerraformStack(app, new("main"))
			cdktf.NewLocalBackend(stack, &cdktf.LocalBackendConfig{Path: new(filepath.Join(p.dir, "state"))})
			kubernetes.NewKubernetesProvider(stack, new("kubernetes"), &kubernetes.KubernetesProviderConfig{})
			tf.DisableRules(app, rulesBetweenObjects()...)
			for _, name := range sorted(p.sides) {
				if err := p.sides[name].declare(stack, name); err != nil {
					failures = append(failures, fmt.Errorf("%s: %w", name, err))
				}
			}
		})
		if err == nil && failures == nil {
			return
		}
		p.drop(fmt.Sprint(failures, err))
	}
}

func rulesBetweenObjects() (names []string) {
	for _, rule := range apprules.Rules() {
		names = append(names, rule.Name)
	}
	return names
}

// drop leaves out the objects that a message names.
func (p *program) drop(message string) {
	count := len(p.sides)
	for _, name := range editName.FindAllString(message, -1) {
		delete(p.sides, name)
	}
	require.Less(p, len(p.sides), count, message)
}

// keepSound applies the program with Terraform alone, and forgets each object that fails or does not settle.
func (p *program) keepSound() {
	p.synth()
	w := testbed.OpenWorkspace(p, testbed.Terraform, filepath.Join(p.dir, "cdktf.out", "stacks", "main"))
	w.Connect(p.cluster)
	w.Env = append(w.Env, "GOGC=400")
	w.Init()
	faults := func(args ...string) (faulty string) {
		output, _ := w.Try(append(args, "-json")...) // The lines tell.
		for decoder := json.NewDecoder(strings.NewReader(output)); ; {
			var event struct {
				Type       string
				Change     struct{ Resource struct{ Addr string } }
				Diagnostic struct{ Severity, Address, Summary string }
			}
			if err := decoder.Decode(&event); err != nil {
				require.ErrorIs(p, err, io.EOF)
				return faulty
			}
			switch {
			case event.Diagnostic.Severity == "error":
				faulty += fmt.Sprint(event.Diagnostic)
			case event.Type == "planned_change" && args[0] == "plan":
				faulty += event.Change.Resource.Addr
			}
		}
	}
	for _, args := range [][]string{{"apply", "-auto-approve"}, {"plan"}} {
		for faulty := faults(args...); editName.MatchString(faulty); faulty = faults(args...) {
			p.drop(faulty)
			p.synth()
			listed, _ := w.Try("state", "list") // There may be no state yet.
			if gone := slices.DeleteFunc(strings.Split(listed, "\n"), func(address string) bool {
				return !editName.MatchString(address) || p.sides[editName.FindString(address)].body != nil
			}); len(gone) > 0 {
				w.Run(append([]string{"state", "rm"}, gone...)...)
			}
		}
	}
}

func (p *program) deploy(args ...string) (printed string, succeeded bool) {
	count := len(p.sides)
	p.synth()
	require.Len(p, p.sides, count)
	cmd := testbed.Command(p, p.dir, p.command, append([]string{"deploy", "--skip-synth", "--timeout=40s"}, args...)...)
	cmd.Env = append(cmd.Env, p.cluster.Env()...)
	output, err := cmd.CombinedOutput()
	return string(output), err == nil
}
