package updates

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/manifest"
)

// This file draws edits that the sweep never made: of objects from YAML, with their values, and of several fields at once.

type edit struct {
	name          string
	root          *field
	before, after object
	steps         []string
}

func (e edit) String() string {
	return strings.Join(append([]string{e.name, e.root.name}, e.steps...), "; ")
}

type sampler struct {
	*bench
	t        *testing.T
	random   *rand.Rand
	provider *provider
	sweeps   map[*field]*sweep
	bases    []edit
	// examples shadows the sweep's.
	examples examples
}

func newSampler(t *testing.T, b *bench) *sampler {
	s := &sampler{bench: b, t: t, random: rand.New(rand.NewPCG(*seed, 1)), provider: newProvider(t, b.cluster, b.schema), sweeps: map[*field]*sweep{}, examples: examples{}}
	files, err := filepath.Glob(testbed.Root(t, "manifest", "testdata", "typed", "*.yaml"))
	require.NoError(t, err)
	if *withPublic {
		public, err := filepath.Glob(filepath.Join(testbed.Shared(t, "manifests"), "*.yaml"))
		require.NoError(t, err)
		files = append(files, public...)
	}
	for _, file := range files {
		for _, base := range s.load(file) {
			s.bases = append(s.bases, base)
			s.examples.learn(base.root, base.before)
		}
	}
	return s
}

// load returns the typed objects of a file, as edits that are yet to be made.
func (s *sampler) load(file string) (bases []edit) {
	set, err := manifest.Load(manifest.Options{}, manifest.Files(file))
	if err != nil {
		return nil // Some of the public files are there for being wrong.
	}
	for _, o := range set.Objects {
		at := slices.IndexFunc(s.roots, func(root *field) bool { return root.name == o.Type })
		text := asJSON(o.Config.ToTerraform())
		// The API server would call what a webhook or an APIService names. Only Terraform undoes an escaped template.
		if at < 0 || s.roots[at].leavesNoTrace() || strings.Contains(o.Type, "webhook") || strings.Contains(o.Type, "api_service") ||
			strings.Contains(text, "${") || strings.Contains(text, "%{") || len(text) > 8000 {
			continue
		}
		var config object
		require.NoError(s.t, json.Unmarshal([]byte(text), &config))
		config = unattended(s.roots[at], with(with(config, "depends_on", nil), "lifecycle", nil))
		bases = append(bases, edit{root: s.roots[at], before: config, after: config})
	}
	return bases
}

// known returns the edits of testdata/updates.json of which both sides are one typed resource.
func (s *sampler) known() (edits []edit) {
	cases := readYAML[map[string]struct{ Before, After string }](s.t, "testdata/updates.json")
	load := func(text string) []edit {
		file := filepath.Join(s.t.TempDir(), "object.yaml")
		testbed.WriteFile(s.t, file, text)
		return s.load(file)
	}
	for _, name := range sorted(cases) {
		befores, afters := load(cases[name].Before), load(cases[name].After)
		for index := range befores {
			if len(afters) != len(befores) || befores[index].root != afters[index].root {
				continue
			}
			edits = append(edits, edit{name: name, root: befores[index].root, before: befores[index].before, after: afters[index].after})
		}
	}
	return edits
}

func (s *sampler) sweepOf(root *field) *sweep {
	if s.sweeps[root] == nil {
		s.sweeps[root] = s.sweep(s.t, s.provider, root, false)
	}
	return s.sweeps[root]
}

// isSound reports whether each side of an edit creates an object and then plans nothing. Any harm is then the update's.
func (s *sampler) isSound(e edit) bool {
	return asJSON(e.before) != asJSON(e.after) && e.root.allows(e.before) && e.root.allows(e.after) && s.sweepOf(e.root).settles(e.before) && s.sweepOf(e.root).settles(e.after)
}

// allows reports whether a block has no field that its schema lacks, as an example from another version may.
func (f *field) allows(block object) bool {
	for name, value := range block {
		at := slices.IndexFunc(f.children, func(child *field) bool { return child.name == name })
		if at < 0 || f.children[at].children != nil && slices.ContainsFunc(items(value), func(item object) bool { return !f.children[at].allows(item) }) {
			return false
		}
	}
	return true
}

func (s *sweep) settles(config object) bool {
	if s.created(config).err != nil {
		return false
	}
	d := s.take(config)
	defer s.release(d, config)
	return s.settled(d, config)
}

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

// sample draws edits of one to three steps. Half are spread evenly over the types, and half over the objects.
// It asks no server, so a seed always gives the same edits, and not all of them are sound.
func (s *sampler) sample(size int) (edits []edit) {
	seen := map[string]bool{}
	for len(edits) < size {
		e := pick(s.random, s.bases)
		if s.random.IntN(2) == 0 {
			root := pick(s.random, s.roots)
			ofType := slices.DeleteFunc(slices.Clone(s.bases), func(base edit) bool { return base.root != root })
			if len(ofType) == 0 {
				continue
			}
			e = pick(s.random, ofType)
		}
		for range pick(s.random, []int{1, 1, 2, 3}) {
			s.step(&e)
		}
		// The object is looked up under the name that its base has.
		if s.random.IntN(4) == 0 && e.after["metadata"].(object)["name"] == e.before["metadata"].(object)["name"] {
			e.before, e.after, e.steps = e.after, e.before, append(e.steps, "all in reverse")
		}
		if key := e.root.name + asJSON(e.before) + asJSON(e.after); !seen[key] {
			e.name = fmt.Sprint("edit ", len(edits))
			seen[key], edits = true, append(edits, e)
		}
	}
	return edits
}

// A site is a field in one block of a config.
type site struct {
	blockRef
	f *field
}

func sitesIn(parent *field, at blockRef) (sites []site) {
	for _, f := range parent.settable() {
		// Another name is another object.
		isIdentity := parent.path() == "metadata" && f.name != "labels" && f.name != "annotations"
		if !f.leavesNoTrace() && !isIdentity {
			sites = append(sites, site{at, f})
			for _, inner := range at.inside(f) {
				sites = append(sites, sitesIn(f, inner)...)
			}
		}
	}
	return sites
}

// step makes one more change, two times in three to something that is set.
func (s *sampler) step(e *edit) {
	sites := sitesIn(e.root, wholeOf(e.after))
	wantsSet := s.random.IntN(3) > 0
	for range 100 {
		at := pick(s.random, sites)
		if (at.block[at.f.name] != nil) != wantsSet {
			continue
		}
		if verb, value := s.otherValue(at.f, at.block[at.f.name]); verb != "" {
			e.after, e.steps = at.set(at.f, value), append(slices.Clip(e.steps), fmt.Sprintf("%s %s %.200s", verb, at.f.path(), asJSON(value)))
			return
		}
	}
}

// otherValue returns no verb if it finds nothing to do.
func (s *sampler) otherValue(f *field, value any) (verb string, other any) {
	examples := s.examples.of(f)
	list, isList := value.([]any)
	switch choice := s.random.IntN(3); {
	case len(examples) == 0:
		return "", nil
	case value == nil:
		return "set", f.value(pick(s.random, examples))
	case choice == 0 && !f.required:
		return "remove", nil
	case f.several() && len(list) > 1 && choice == 1:
		at := s.random.IntN(len(list))
		return "delete from", slices.Delete(slices.Clone(list), at, at+1)
	case f.several() && isList && len(list) > 0:
		item := pick(s.random, siblings(pick(s.random, examples).(object)))
		return "insert into", slices.Insert(slices.Clone(list), s.random.IntN(len(list)+1), any(item))
	case f.children != nil:
		return "swap", f.value(pick(s.random, examples))
	case choice == 1 && len(near(value)) > 0:
		return "change", pick(s.random, near(value))
	default:
		return "change", pick(s.random, examples)
	}
}
