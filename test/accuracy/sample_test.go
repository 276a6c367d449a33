package accuracy

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

// A mutant is a seed after one edit.
type mutant struct {
	site     site
	operator string
	edit     edit
	config   object
}

func newMutant(s site, operator string, e edit) *mutant {
	config := s.path.set(s.seed.config, e.value)
	if e.replaces != "" {
		config = s.path[:len(s.path)-1].child(e.replaces).set(config, nil)
	}
	return &mutant{site: s, operator: operator, edit: e, config: config.(object)}
}

func (m *mutant) resourceType() string { return m.site.seed.resourceType }

func (m *mutant) String() string {
	operator := m.operator
	if m.edit.replaces != "" {
		operator += " for " + m.edit.replaces
	}
	return fmt.Sprintf("%s (%s) %s: %s %.200s", m.resourceType(), m.site.seed.name, m.site.path, operator, asJSON(m.edit.value))
}

func asJSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err) // configs hold only what JSON can
	}
	return string(text)
}

// A sampler draws mutants that differ in subject, schema path, operator or value.
// A pod spec's mutation counts once, whichever workload holds it.
type sampler struct {
	random   *rand.Rand
	subjects map[string]map[string][]site // by subject and schema path
	known    corpus
	seen     map[string]bool
	usable   func(*mutant) bool
}

func newSampler(seeds []*seed, schema *tfjson.ProviderSchema, random *rand.Rand, usable func(*mutant) bool) *sampler {
	s := &sampler{
		random:   random,
		subjects: map[string]map[string][]site{},
		known:    corpus{},
		seen:     map[string]bool{},
		usable:   usable,
	}
	inCorpus := map[string]bool{}
	for _, seed := range seeds {
		s.seen[seed.resourceType+asJSON(seed.config)] = true
		if s.subjects[seed.subject] == nil {
			s.subjects[seed.subject] = map[string][]site{}
		}
		paths := s.subjects[seed.subject]
		for _, site := range sitesOf(seed, schema.ResourceSchemas[seed.resourceType].Block) {
			paths[site.schemaPath] = append(paths[site.schemaPath], site)
			if key := site.field + asJSON(site.value); site.value != nil && !inCorpus[key] {
				inCorpus[key] = true
				s.known[site.field] = append(s.known[site.field], site.value)
			}
		}
	}
	return s
}

// sample returns about size mutants. Half are shared equally among the subjects,
// and half among the schema paths, so that neither a small kind nor a rare field is left out.
func (s *sampler) sample(size int) []*mutant {
	allPaths := 0
	for _, paths := range s.subjects {
		allPaths += len(paths)
	}
	var mutants []*mutant
	for _, subject := range sortedKeys(s.subjects) {
		paths := s.subjects[subject]
		share := (1/float64(len(s.subjects)) + float64(len(paths))/float64(allPaths)) / 2
		mutants = append(mutants, s.sampleSubject(paths, int(math.Round(share*float64(size))))...)
	}
	return mutants
}

// sampleSubject visits every schema path once before it visits any again.
func (s *sampler) sampleSubject(paths map[string][]site, size int) []*mutant {
	var mutants []*mutant
	names := sortedKeys(paths)
	for exhausted := false; !exhausted; {
		exhausted = true
		for _, index := range s.random.Perm(len(names)) {
			if len(mutants) == size {
				return mutants
			}
			if drawn := s.draw(paths[names[index]]); drawn != nil {
				mutants, exhausted = append(mutants, drawn), false
			}
		}
	}
	return mutants
}

func (s *sampler) draw(sites []site) *mutant {
	// Most seeds leave a given field unset, yet a set one can be changed in more ways.
	set := slices.DeleteFunc(slices.Clone(sites), func(site site) bool { return site.value == nil })
	if len(set) > 0 && s.random.IntN(4) > 0 {
		sites = set
	}
	const attempts = 100
	for range attempts {
		site, operator := pick(s.random, sites), pick(s.random, operators)
		choices := operator.edits(site, s.known)
		if len(choices) == 0 {
			continue
		}
		drawn := newMutant(site, operator.name, pick(s.random, choices))
		mutation := site.seed.subject + site.schemaPath + operator.name + asJSON(drawn.edit.value)
		result := drawn.resourceType() + asJSON(drawn.config)
		if !s.seen[mutation] && !s.seen[result] && s.usable(drawn) {
			s.seen[mutation], s.seen[result] = true, true
			return drawn
		}
	}
	return nil
}

func newRandom(seed uint64) *rand.Rand {
	return rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // the sample must be repeatable
}

func pick[V any](random *rand.Rand, choices []V) V { return choices[random.IntN(len(choices))] }

func TestSampleIsRepeatableAndCoversEverySubjectAndOperator(t *testing.T) {
	schema := testbed.Schema(t, testbed.Kubernetes)
	sample := func() ([]*seed, []*mutant) {
		random := newRandom(1)
		seeds := loadSeeds(t, random)
		return seeds, newSampler(seeds, schema, random, expressible).sample(1000)
	}
	seeds, mutants := sample()
	_, again := sample()
	assert.Equal(t, fmt.Sprint(mutants), fmt.Sprint(again))

	used := map[string]bool{}
	for _, mutant := range mutants {
		assert.NotEqual(t, mutant.site.seed.config, mutant.config, mutant)
		used[mutant.site.seed.subject], used[mutant.operator] = true, true
	}
	for _, seed := range seeds {
		assert.True(t, used[seed.subject], seed.subject)
	}
	for _, operator := range operators {
		assert.True(t, used[operator.name], operator.name)
	}
}
