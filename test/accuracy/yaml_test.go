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

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/corrections"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/sent"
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

func TestObjectsGetTheAPIServersVerdict(t *testing.T) {
	server := &dryRun{cluster: testbed.StartClusterWith(t, dryRunFlags), plurals: map[string]string{}}
	sampler := newObjectSampler(t, newRandom(*randomSeed))
	for _, seed := range sampler.seeds {
		require.Equal(t, verdict{Outcome: accepted}, server.ask(t, seed.config), asJSON(seed.config))
		for _, ours := range []opinion{converted(seed.config), written(seed.config)} {
			assert.NoError(t, ours.err, "%s: %s", ours.way, asJSON(seed.config))
		}
	}

	counts, misses := map[string]int{}, map[string]string{}
	for _, m := range sampler.sample(*objectCount) {
		theirs := server.ask(t, m.body)
		counts[string(theirs.Outcome)]++
		counts[m.sort+", "+string(theirs.Outcome)]++
		if theirs.Outcome == inconclusive {
			continue
		}
		for _, ours := range []opinion{converted(m.body), written(m.body)} {
			result := server.compare(t, m.body, theirs.Outcome, ours)
			counts[ours.way+", "+result]++
			switch result {
			case missed:
				misses[ours.way+" "+m.String()] = theirs.Error
			case falseAlarm:
				t.Errorf("false alarm: %s %s => %v", ours.way, m, strings.ReplaceAll(ours.err.Error(), "\n", " "))
			}
		}
	}
	t.Logf("seed %d, %d mutants of %d objects", *randomSeed, *objectCount, len(sampler.seeds))
	for _, key := range sortedKeys(counts) {
		t.Logf("%6d %s", counts[key], key)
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

// An opinion is what Validate says of an object that came one way.
type opinion struct {
	way    string
	config manifest.Config // nil if the object could not be loaded
	err    error
}

// converted takes an object the way of kubesynth convert, to a typed config or a kubernetes_manifest.
func converted(body object) opinion {
	set, err := manifest.Load(manifest.Options{}, manifest.Reader("mutant.json", strings.NewReader(asJSON(body))))
	if err != nil || len(set.Objects) == 0 {
		return opinion{"converted", nil, err}
	}
	config := set.Objects[0].Config
	return opinion{"converted", config, config.Validate()}
}

// written validates an object as a kubernetes_manifest that was written by hand.
func written(body object) opinion {
	config := manifestOf(body)
	return opinion{"written", config, config.Validate()}
}

// manifestOf makes all fields computed, since a dry run cannot tell whether the provider takes the server's answer.
func manifestOf(body object) *untyped.ManifestConfig {
	return &untyped.ManifestConfig{Manifest: literally(body), ComputedFields: tf.List(sortedKeys(body)...)}
}

func isTyped(config manifest.Config) bool {
	_, isManifest := config.(*untyped.ManifestConfig)
	return config != nil && !isManifest
}

const missed, falseAlarm = "refused and missed", "false alarm"

// compare names the relation between our opinion and the server's verdict.
func (d *dryRun) compare(t *testing.T, body object, theirs outcome, ours opinion) string {
	switch {
	case theirs == accepted && ours.err == nil:
		return "accepted and passed"
	case theirs == accepted && failsLater(body, ours.err):
		return "accepted, but fails later"
	case theirs == accepted && isTyped(ours.config) && (written(body).err == nil || failsLater(body, written(body).err)):
		return "accepted, but the typed resource is stricter"
	case theirs == accepted:
		return falseAlarm
	case ours.err != nil:
		return "refused and caught"
	case ours.config == nil:
		return missed
	}
	root := tree.Build(ours.config)
	if slices.ContainsFunc(check.Run(root, check.Options{}), func(f diag.Finding) bool { return f.Rule == "manifest-unknown-field" }) {
		return "refused, and warned of an unknown field"
	}
	corrections.Apply(root, inspect.Context{})
	declared := &model.Declaration{}
	if ours.way == "converted" && new(sent.Objects).Add(declared, root, nil) && d.ask(t, declared.Body).Outcome == accepted {
		return "refused, but accepted as the provider sends it"
	}
	return missed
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

// failsLater reports whether all errors are of the few that are meant for objects that pass a dry run.
func failsLater(body object, err error) bool {
	if (path{"metadata", "name"}).in(body) == nil { // The server names a LimitRange, but the provider wants a name.
		return true
	}
	var problems tf.Problems
	return errors.As(err, &problems) && !slices.ContainsFunc(problems, func(problem *tf.Problem) bool {
		providerRefuses := problem.Rule == "manifest-object" || problem.Rule == "manifest-list-key" // The dry run is no server-side apply.
		podsNeverStart := strings.Contains(problem.Message, "no pod can be created")
		allocationFails := strings.Contains(strings.ToLower(problem.Field), "nodeport") && problem.Message == "is out of range"
		return !providerRefuses && !podsNeverStart && !allocationFails && !isDataLoss(problem)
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
	status, answer, err := d.cluster.TryDo(http.MethodPost, address+"/"+d.plurals[kind]+"?dryRun=All&fieldValidation=Strict", []byte(asJSON(body)))
	if err != nil { // The server drops the connection on a few bad objects.
		return verdict{inconclusive, err.Error()}
	}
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
