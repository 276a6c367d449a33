package accuracy

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/internal/tokens"
	untyped "github.com/kubesynth/kubesynth/kubernetes/manifest"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/tf"
)

const fixedObjects = 3000

var objectCount = flag.Int("objects", fixedObjects, "how many mutants of Kubernetes objects to draw")

// dryRunFlags differ from oracleFlags in keeping Pod Security, which validates a namespace's labels.
var dryRunFlags = testbed.Flags{
	APIServer:         []string{"--disable-admission-plugins=NamespaceLifecycle,Priority,RuntimeClass", "--service-cluster-ip-range=10.0.0.0/24,fd00::/120"},
	ControllerManager: []string{"--controllers=serviceaccount-controller"},
}

// ways are how an object comes to be validated.
var ways = map[string]func(body object) error{"converted": converted, "written": written}

func TestObjectsGetTheAPIServersVerdict(t *testing.T) {
	server := &dryRun{cluster: testbed.StartClusterWith(t, dryRunFlags), plurals: map[string]string{}}
	sampler := newObjectSampler(t, newRandom(*randomSeed))
	for _, seed := range sampler.seeds {
		require.Equal(t, verdict{Outcome: accepted}, server.ask(t, seed.config), asJSON(seed.config))
		for name, validate := range ways {
			assert.NoError(t, validate(seed.config), "%s: %s", name, asJSON(seed.config))
		}
	}

	scores, counts, misses := map[string]score{}, map[string]int{}, map[string]string{}
	for _, m := range sampler.sample(*objectCount) {
		theirs := server.ask(t, m.body)
		counts[string(theirs.Outcome)]++
		for name, validate := range ways {
			switch err := validate(m.body); {
			case theirs.Outcome == refusedAtApply:
				for _, key := range []string{name, name + ", " + m.sort} {
					scores[key] = scores[key].with(err != nil)
				}
				if err == nil {
					misses[name+" "+m.String()] = theirs.Error
				}
			case theirs.Outcome != accepted || err == nil:
			case failsLater(m.body, err):
				counts[name+", accepted but fails later"]++
			default:
				t.Errorf("false alarm: %s %s => %v", name, m, strings.ReplaceAll(err.Error(), "\n", " "))
			}
		}
	}
	t.Logf("seed %d, %d mutants of %d objects: %v", *randomSeed, *objectCount, len(sampler.seeds), counts)
	for _, key := range sortedKeys(scores) {
		t.Logf("%s: %s", key, scores[key])
	}

	assert.GreaterOrEqual(t, counts[string(refusedAtApply)], *objectCount/4, "refused")
	assert.LessOrEqual(t, float64(counts[string(inconclusive)]), mostInconclusive*float64(*objectCount), "inconclusive")
	known := readLines(t, "testdata/objects/misses.txt")
	for _, miss := range sortedKeys(misses) {
		if !slices.Contains(known, miss) {
			t.Errorf("a new miss: %s => %.300s", miss, misses[miss])
		}
	}
	for _, miss := range known {
		assert.True(t, misses[miss] != "" || *randomSeed != fixedSeed || *objectCount != fixedObjects, "no longer a miss, so delete it from misses.txt: %s", miss)
	}
}

func (s score) with(caught bool) score {
	if s.total++; caught {
		s.caught++
	}
	return s
}

// converted takes an object the way of kubesynth convert, to a typed config or a kubernetes_manifest.
func converted(body object) error {
	set, err := manifest.Load(manifest.Options{}, manifest.Reader("mutant.json", strings.NewReader(asJSON(body))))
	if err != nil {
		return err
	}
	for _, loaded := range set.Objects {
		err = errors.Join(err, loaded.Config.Validate())
	}
	return err
}

// written validates an object as a kubernetes_manifest that was written by hand.
func written(body object) error {
	return (&untyped.ManifestConfig{Manifest: literally(body), ComputedFields: tf.List("stringData")}).Validate()
}

func literally(value any) any {
	switch value := value.(type) {
	case string:
		return tokens.Literal(value)
	case []any:
		elements := make([]any, len(value))
		for index, element := range value {
			elements[index] = literally(element)
		}
		return elements
	case object:
		entries := object{}
		for key, entry := range value {
			entries[tokens.Literal(key)] = literally(entry)
		}
		return entries
	default:
		return value
	}
}

// failsLater reports whether all errors are of the few that are meant for objects that the server takes.
func failsLater(body object, err error) bool {
	var problems tf.Problems
	return errors.As(err, &problems) && !slices.ContainsFunc(problems, func(problem *tf.Problem) bool {
		providerRefuses := problem.Rule == "manifest-object"
		podsNeverStart := body["kind"] == "StatefulSet" && problem.Rule == "stateful-set-names"
		return !providerRefuses && !podsNeverStart
	})
}

// dryRun asks the API server whether it would create an object.
type dryRun struct {
	cluster *testbed.Cluster
	plurals map[string]string // by kind
}

func (d *dryRun) ask(t *testing.T, body object) verdict {
	apiVersion, kind := body["apiVersion"].(string), body["kind"].(string)
	address := "/apis/" + apiVersion
	if apiVersion == "v1" {
		address = "/api/v1"
	}
	if d.plurals[kind] == "" {
		var served struct{ Resources []struct{ Name, Kind string } }
		d.cluster.Get(t, address, &served)
		for _, resource := range served.Resources {
			if !strings.Contains(resource.Name, "/") {
				d.plurals[resource.Kind] = resource.Name
			}
		}
	}
	if !fields.ClusterWide(fields.Group(apiVersion), kind) {
		namespace, _ := path{"metadata", "namespace"}.in(body).(string)
		address += "/namespaces/" + url.PathEscape(cmp.Or(namespace, "default"))
	}
	status, answer := d.cluster.Post(t, address+"/"+d.plurals[kind]+"?dryRun=All&fieldValidation=Strict", body)
	var failure struct{ Message string }
	_ = json.Unmarshal(answer, &failure) // An answer in plain text has no message.
	switch message := fmt.Sprint(status, " ", strings.ReplaceAll(failure.Message, "\n", " ")); {
	case status == http.StatusCreated:
		return verdict{Outcome: accepted}
	case (status == http.StatusBadRequest || status == http.StatusUnprocessableEntity) && !circumstance.MatchString(message):
		return verdict{refusedAtApply, message}
	default:
		return verdict{inconclusive, message}
	}
}
