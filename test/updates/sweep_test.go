package updates

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"regexp"
	"slices"
	"sync"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

var (
	journalPath = flag.String("journal", "", "sweep every field, keeping each one's trials in this file, and write the table; fields that it has are skipped")
	only        = flag.String("only", "", "with -journal, sweep just the fields whose type, a space and path match this")
	seed        = flag.Uint64("seed", 1, "the seed of the samples")
)

// A bench holds what the sweeps of all types share.
type bench struct {
	cluster  *testbed.Cluster
	schema   *tfjson.ProviderSchema
	seeds    map[string][]object
	examples examples
	roots    []*field
}

func newBench(t *testing.T, moreControllers string) *bench {
	b := &bench{schema: testbed.Schema(t, testbed.Kubernetes), seeds: loadSeeds(t), examples: examples{}}
	for _, resourceType := range sorted(b.seeds) {
		root := resourceField(b.schema, resourceType)
		b.roots = append(b.roots, root)
		for _, seed := range b.seeds[resourceType] {
			b.examples.learn(root, unattended(root, seed))
		}
	}
	b.cluster = testbed.StartClusterWith(t, loneFlags(moreControllers))
	return b
}

func (b *bench) sweep(t *testing.T, provider *provider, root *field, onlyPlans bool) *sweep {
	return &sweep{
		t: t, provider: provider, root: root, seeds: b.seeds, examples: b.examples, onlyPlans: onlyPlans,
		blockRefs: map[*field][]blockRef{}, creations: map[string]*creation{},
	}
}

// leavesNoTrace reports whether no object shows a field: it is Terraform's own, or its resource makes no object.
func (f *field) leavesNoTrace() bool {
	if f.parent == nil {
		// The provider waits until a signing request has been signed.
		resource := fields.ResourceOf(f.name)
		return resource.Effect != fields.Creates || resource.Kind == "CertificateSigningRequest"
	}
	return f.parent.leavesNoTrace() || f.parent.parent == nil && f.known.API.Name == ""
}

// run sweeps some fields of one type.
func (b *bench) run(t *testing.T, provider *provider, some []*field, keep func(result)) {
	sweeps := map[bool]*sweep{}
	for _, f := range some {
		onlyPlans := f.leavesNoTrace()
		if sweeps[onlyPlans] == nil {
			sweeps[onlyPlans] = b.sweep(t, provider, f.root(), onlyPlans)
		}
		keep(sweeps[onlyPlans].field(f))
	}
}

func TestSweep(t *testing.T) {
	if *journalPath == "" {
		t.Skip("run `make sweep-updates`")
	}
	b, journal, chosen := newBench(t, ""), openJournal(t, *journalPath), regexp.MustCompile(*only)
	// inParallel sweeps the open fields of one sort, some of one type at a time.
	inParallel := func(t *testing.T, repeated bool, atATime int, sweep func(*testing.T, *provider, []*field, func(result))) {
		for _, root := range b.roots {
			open := slices.DeleteFunc(root.descendants(), func(f *field) bool {
				return repeated != (root.name != firstWorkload && f.podSpec() != nil) || !chosen.MatchString(f.id()) || journal.results[f.id()].Field != ""
			})
			for some := range slices.Chunk(open, atATime) {
				t.Run(root.name, func(t *testing.T) {
					t.Parallel()
					sweep(t, newProvider(t, b.cluster, b.schema), some, func(r result) { journal.add(t, r) })
				})
			}
		}
	}
	// A Service's fields must fit in one part, since two parts would ask for the same ports.
	t.Run("field by field", func(t *testing.T) { inParallel(t, false, 40, b.run) })
	first := map[string]result{}
	for _, f := range resourceField(b.schema, firstWorkload).descendants() {
		if f.podSpec() != nil {
			first[f.pathInPodSpec()] = journal.results[f.id()]
		}
	}
	t.Run("in groups", func(t *testing.T) {
		inParallel(t, true, 120, func(t *testing.T, provider *provider, some []*field, keep func(result)) {
			b.sweep(t, provider, some[0].root(), false).repeat(some, first, keep)
		})
	})
	if !t.Failed() {
		writeTable(t, b.roots, journal.results)
		writeGaps(t, b.roots, journal.results)
	}
}

// A journal keeps results as they come, so that a sweep can stop and go on.
type journal struct {
	sync.Mutex
	file    *os.File
	results map[string]result
}

func openJournal(t *testing.T, path string) *journal {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	require.NoError(t, err)
	t.Cleanup(func() { file.Close() })
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	j := &journal{file: file, results: map[string]result{}}
	for line := range bytes.Lines(text) {
		var r result
		require.NoError(t, json.Unmarshal(line, &r))
		j.results[r.Field] = r
	}
	return j
}

func (j *journal) add(t *testing.T, r result) {
	j.Lock()
	defer j.Unlock()
	j.results[r.Field] = r
	require.NoError(t, json.NewEncoder(j.file).Encode(r))
}
