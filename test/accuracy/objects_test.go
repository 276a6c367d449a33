package accuracy

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"
	"sigs.k8s.io/yaml"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// This file draws mutants of Kubernetes objects, where sample_test.go draws those of typed configs.

// wellKnown is a label or an annotation that Kubernetes documents.
type wellKnown struct {
	Kinds      []string
	Key, Value string
}

// An objectMutant is a seed after one or two edits.
type objectMutant struct {
	body  object
	edits []string
	// sort is "one edit", "two edits" or "label or annotation".
	sort string
}

func (m objectMutant) String() string {
	return fmt.Sprint(m.body["kind"], ": ", strings.Join(m.edits, "; "))
}

type objectSampler struct {
	random    *rand.Rand
	seeds     []*seed
	values    corpus              // by the names of a field and its parent
	members   map[string][]string // the fields that seeds set, by their parent's name
	wellKnown map[string][]wellKnown
}

func readYAML(t *testing.T, file string, into any) {
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	require.NoError(t, yaml.UnmarshalStrict(text, into), file)
}

func newObjectSampler(t *testing.T, random *rand.Rand) *objectSampler {
	s := &objectSampler{random: random, values: corpus{}, members: map[string][]string{}}
	var objects, hosts []object
	var podSpecs map[string]object
	readYAML(t, "testdata/objects/objects.yaml", &objects)
	readYAML(t, "testdata/objects/podspecs.yaml", &podSpecs)
	readYAML(t, "testdata/objects/wellknown.yaml", &s.wellKnown)
	for _, body := range objects {
		metadata := object{"name": "web"}
		if !fields.ClusterWide(fields.Group(body["apiVersion"].(string)), body["kind"].(string)) {
			metadata["namespace"] = "default"
		}
		own, _ := body["metadata"].(object)
		maps.Copy(metadata, own)
		body["metadata"] = metadata
		if pod := podOf(body); pod != nil && pod.child("spec").child("containers").in(body) == nil {
			hosts = append(hosts, body)
		} else {
			s.seeds = append(s.seeds, &seed{config: body})
		}
	}
	for _, name := range sortedKeys(podSpecs) {
		for _, index := range random.Perm(len(hosts))[:3] {
			root := podOf(hosts[index]).child("spec")
			spec := object{"containers": []any{object{"name": "main", "image": "busybox"}}}
			maps.Copy(spec, root.in(hosts[index]).(object))
			maps.Copy(spec, podSpecs[name])
			s.seeds = append(s.seeds, &seed{config: root.set(hosts[index], spec).(object), root: root})
		}
	}
	for _, each := range s.seeds {
		for _, at := range objectSites(&seed{config: each.config}) {
			s.values[at.field] = append(s.values[at.field], at.value)
			if entries, isObject := at.value.(object); isObject {
				s.members[at.schemaPath] = append(s.members[at.schemaPath], sortedKeys(entries)...)
			}
		}
	}
	return s
}

// podOf returns the path of what has a pod's metadata and spec, or nil.
func podOf(body object) path {
	for _, at := range []path{{"spec", "jobTemplate", "spec", "template"}, {"spec", "template"}} {
		if at.in(body) != nil {
			return at
		}
	}
	if body["kind"] == "Pod" {
		return path{}
	}
	return nil
}

// objectSites lists what a seed sets below its root. A site's schemaPath is its own name, and its
// field has the parent's before that. A spec is named after its kind, since no two are alike.
func objectSites(s *seed) (sites []site) {
	var walk func(at path, parent, name string, value any)
	walk = func(at path, parent, name string, value any) {
		if len(at) > 0 && len(at) >= len(s.root) && slices.Equal(at[:len(s.root)], s.root) {
			found := site{seed: s, path: at, schemaPath: name, field: parent + "." + name, value: value, typ: cty.DynamicPseudoType}
			if _, isText := value.(string); isText {
				found.typ = cty.String
			}
			sites = append(sites, found)
		}
		switch value := value.(type) {
		case []any:
			for index, element := range value {
				walk(at.child(index), parent, name+"[]", element)
			}
		case object:
			for _, key := range sortedKeys(value) {
				if len(at) > 0 || key != "apiVersion" && key != "kind" {
					walk(at.child(key), name, siteName(name, key), value[key])
				}
			}
		}
	}
	walk(nil, "", s.config["kind"].(string), s.config)
	return sites
}

func siteName(parent, key string) string {
	switch {
	case key == "spec" && parent == "Pod":
		return "template spec"
	case key == "spec" && parent == "jobTemplate":
		return "Job spec"
	case key == "spec":
		return parent + " spec"
	default:
		return key
	}
}

// graft adds to an object a field that a seed sets in one of the same name.
func (s *objectSampler) graft(at site, known corpus) (result []edit) {
	entries, isObject := at.value.(object)
	for _, key := range s.members[at.schemaPath] {
		if isObject && entries[key] == nil {
			result = append(result, edit{value: path{key}.set(entries, pick(s.random, known[at.schemaPath+"."+siteName(at.schemaPath, key)]))})
		}
	}
	return result
}

func blankOut(at site, _ corpus) []edit {
	switch at.value.(type) {
	case string:
		return edits("")
	case []any:
		return edits([]any{})
	case object:
		return edits(object{})
	default:
		return nil
	}
}

// change edits one site. It returns false if the drawn operator has nothing to do there.
func (s *objectSampler) change(m *objectMutant, at site) bool {
	graft := operator{"graft", s.graft}
	chosen := pick(s.random, append(textOperators(), graft, graft, graft, operator{"drop", drop}, operator{"empty", blankOut}, operator{"borrow", borrow},
		operator{"swap", swap}, operator{"flip", flip}, operator{"boundary", boundary}, operator{"duplicate", duplicate},
		operator{"near duplicate", nearDuplicate}, operator{"append", appendElement}, operator{"key", mapKey}))
	choices := chosen.edits(at, s.values)
	if len(choices) == 0 {
		return false
	}
	value := pick(s.random, choices).value
	if asJSON(value) == asJSON(at.value) {
		return false
	}
	m.body = at.path.set(m.body, value).(object)
	m.edits = append(m.edits, fmt.Sprintf("%s %s %.160s", at.path, chosen.name, asJSON(value)))
	return true
}

func (s *objectSampler) changeBelow(m *objectMutant, root path) {
	sites := objectSites(&seed{config: m.body, root: root})
	for len(sites) > 0 && !s.change(m, pick(s.random, sites)) {
		continue
	}
}

// mark adds a well-known label or annotation, to the object or to its pod template, and may then edit it.
func (s *objectSampler) mark() objectMutant {
	field := pick(s.random, []string{"labels", "annotations", "annotations"})
	known := pick(s.random, s.wellKnown[field])
	suited := slices.DeleteFunc(slices.Clone(s.seeds), func(each *seed) bool { return !slices.Contains(known.Kinds, each.config["kind"].(string)) })
	m := objectMutant{body: pick(s.random, suited).config, sort: "label or annotation"}
	at := path{}
	if pod := podOf(m.body); pod != nil && s.random.IntN(4) > 0 {
		at = pod
	}
	for _, step := range []string{"metadata", field} {
		if at = at.child(step); at.in(m.body) == nil {
			m.body = at.set(m.body, object{}).(object)
		}
	}
	m.body = at.child(known.Key).set(m.body, known.Value).(object)
	m.edits = []string{fmt.Sprintf("%s add %q", at, known.Key)}
	if s.random.IntN(4) > 0 {
		s.changeBelow(&m, at)
	}
	return m
}

// sample draws distinct mutants: half with one edit, a third with two, and a sixth of labels and annotations.
func (s *objectSampler) sample(size int) (mutants []objectMutant) {
	seen := map[string]bool{}
	for len(mutants) < size {
		from := pick(s.random, s.seeds)
		m := objectMutant{body: from.config, sort: "one edit"}
		switch share := s.random.IntN(6); {
		case share == 0:
			m = s.mark()
		case share <= 2:
			m.sort = "two edits"
			s.changeBelow(&m, from.root)
			fallthrough
		default:
			s.changeBelow(&m, from.root)
		}
		if text := asJSON(m.body); !seen[text] {
			seen[text], mutants = true, append(mutants, m)
		}
	}
	return mutants
}
