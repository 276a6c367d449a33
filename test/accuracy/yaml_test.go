package accuracy

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/cli/convert"
	"github.com/kubesynth/kubesynth/internal/testbed"
	untyped "github.com/kubesynth/kubesynth/kubernetes/manifest"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/test/accuracy/pool"
	"github.com/kubesynth/kubesynth/tf"
)

// applyFlags keep the objects that were applied from judging later ones, and the server from calling a webhook.
var applyFlags = testbed.Flags{
	APIServer: []string{
		"--disable-admission-plugins=NamespaceLifecycle,Priority,RuntimeClass,LimitRanger,ResourceQuota,DefaultStorageClass,DefaultIngressClass," +
			"MutatingAdmissionWebhook,ValidatingAdmissionWebhook,ValidatingAdmissionPolicy",
		"--service-cluster-ip-range=10.0.0.0/24,fd00::/120",
	},
	ControllerManager: oracleFlags.ControllerManager,
}

// controlEvery picks valid objects that must apply. If none could, every error of ours would seem right.
const controlEvery = 10

// A dispute is an object about which Validate and the dry run disagree. A real apply settles it.
type dispute struct {
	way, mutant string
	err         error // from Validate
	*trial
}

func TestObjectsGetTheRealStacksVerdict(t *testing.T) {
	server := &dryRun{cluster: testbed.StartClusterWith(t, dryRunFlags), plurals: map[string]string{}}
	sampler := newObjectSampler(t, newRandom(*randomSeed))
	var controls []*trial
	for index, seed := range sampler.seeds {
		require.Equal(t, verdict{Outcome: accepted}, server.ask(t, seed.config), asJSON(seed.config))
		for _, way := range sortedKeys(ways) {
			assert.NoError(t, ways[way](seed.config).err, "%s: %s", way, asJSON(seed.config))
			if index%controlEvery == 0 {
				controls = append(controls, ways[way](renamed(seed.config, way)).trial(t))
			}
		}
	}

	counts := map[string]int{}
	var disputes []dispute
	var trials []*trial
	for _, m := range sampler.sample(*objectCount) {
		theirs := server.ask(t, m.body).Outcome
		counts["dry run: "+string(theirs)]++
		for _, way := range sortedKeys(ways) {
			switch passed := ways[way](m.body).err == nil; {
			case theirs == inconclusive:
			case passed == (theirs == accepted):
				counts[way+": agrees with the dry run: "+string(theirs)]++
			default:
				ours := ways[way](renamed(m.body, way))
				require.Equal(t, passed, ours.err == nil, "the name matters to %s", m)
				d := dispute{way, m.String(), ours.err, ours.trial(t)}
				disputes, trials = append(disputes, d), append(trials, d.trial)
			}
		}
	}
	giveVerdicts(t, keptFile(t, "objects/verdicts.txt"), applyFlags, slices.Concat(controls, trials))
	for _, control := range controls {
		assert.Equal(t, verdict{Outcome: accepted}, control.verdict, asJSON(control.config))
	}

	misses, settled := map[string]string{}, map[string]string{}
	for _, d := range disputes {
		result := d.result()
		counts[d.way+": "+result]++
		name, evidence := d.way+" "+d.mutant, strings.ReplaceAll(fmt.Sprint(d.Error, " ", d.err), "\n", " ")
		switch result {
		case missed:
			misses[name] = evidence
		case rightToPass, rightToRefuse:
			settled[result+": "+name] = evidence
		default:
			t.Errorf("%s: %s => %s", result, name, evidence)
		}
	}
	t.Logf("seed %d, %d mutants of %d objects", *randomSeed, *objectCount, len(sampler.seeds))
	for _, key := range sortedKeys(counts) {
		t.Logf("%6d %s", counts[key], key)
	}

	assert.GreaterOrEqual(t, counts["dry run: "+string(refusedAtApply)], *objectCount/4, "refused")
	assert.LessOrEqual(t, float64(counts["dry run: "+string(inconclusive)]), mostInconclusive*float64(*objectCount), "inconclusive")
	pool.Pinned(t, keptFile(t, "objects/misses.txt"), misses)
	// Without this, no test here would notice the loss of a rule on which the dry run and the apply differ.
	if isFixedPool() {
		pool.Pinned(t, "testdata/objects/disputes.txt", settled)
	}
}

const missed, rightToPass, rightToRefuse = "miss", "passes and applies", "refused and fails"

// result says who was right. It reads only the apply's outcome, and never which rule spoke.
func (d dispute) result() string {
	switch applied := d.Outcome == accepted; {
	case d.Outcome == inconclusive:
		return "the apply is inconclusive"
	case d.err == nil && applied:
		return rightToPass
	case d.err == nil:
		return missed
	case applied:
		return "false alarm"
	default:
		return rightToRefuse
	}
}

// renamed gives an object a name that no other has in the cluster. A mutated name stays as it is.
func renamed(body object, way string) object {
	name := path{"metadata", "name"}
	if name.in(body) != "web" {
		return body
	}
	sum := sha256.Sum256([]byte(way + asJSON(body)))
	return name.set(body, fmt.Sprintf("web-%x", sum[:4])).(object)
}

// An opinion is what Validate says of an object, with the resource that would deploy it.
type opinion struct {
	resource *manifest.Object
	err      error
}

// ways has the ways in which an object comes to kubesynth.
var ways = map[string]func(body object) opinion{"converted": converted, "written": written}

// converted takes an object the way of kubesynth convert, to a typed config or a kubernetes_manifest.
// One that does not load has no config, so it is judged as it was written.
func converted(body object) opinion {
	set, err := manifest.Load(manifest.Options{}, manifest.Reader("mutant.json", strings.NewReader(asJSON(body))))
	if err != nil || len(set.Objects) == 0 {
		return opinion{written(body).resource, err}
	}
	return opinion{set.Objects[0], set.Objects[0].Config.Validate()}
}

// written validates an object as a kubernetes_manifest that was written by hand.
func written(body object) opinion {
	config := manifestOf(body)
	return opinion{&manifest.Object{Type: "kubernetes_manifest", ID: "written", Config: config}, config.Validate()}
}

// manifestOf makes all fields but the type computed, so that the provider takes whatever the server answers.
func manifestOf(body object) *untyped.ManifestConfig {
	computed := slices.DeleteFunc(sortedKeys(body), func(key string) bool { return key == "apiVersion" || key == "kind" })
	return &untyped.ManifestConfig{Manifest: literally(body), ComputedFields: tf.List(computed...)}
}

// trial returns the resource as it reaches Terraform, with its values corrected.
func (o opinion) trial(t *testing.T) *trial {
	text, err := convert.JSON(&manifest.Set{Objects: []*manifest.Object{o.resource}})
	require.NoError(t, err)
	var configuration struct{ Resource map[string]map[string]object }
	require.NoError(t, json.Unmarshal(text, &configuration))
	config := configuration.Resource[o.resource.Type][o.resource.ID]
	if o.resource.Type == "kubernetes_certificate_signing_request_v1" {
		config["timeouts"] = object{"create": "3s"} // Nothing here signs a request.
	}
	return &trial{resourceType: o.resource.Type, config: config}
}

func literally(value any) any {
	switch value := value.(type) {
	case string:
		return *tf.Literal(value)
	case []any:
		elements := make([]any, len(value))
		for index, element := range value {
			elements[index] = literally(element)
		}
		return elements
	case object:
		entries := object{}
		for key, entry := range value {
			entries[*tf.Literal(key)] = literally(entry)
		}
		return entries
	default:
		return value
	}
}
