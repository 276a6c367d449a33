package check_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/cli/convert"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/manifest"
)

// staleValues has, for the edits that delete a line or shift a list, how a wrong value shows in the object's spec.
var staleValues = map[string]string{
	"dep-drop-resources": `"cpu"`, "dep-drop-sa": `"admin"`, "dep-drop-pullsecrets": `"imagePullSecrets"`,
	"svc-from-headless": `"None"\s*\]`, "svc-prepend-port": `"port": 443,[^}]*"targetPort": 80`, "ing-drop-class": `"ingressClassName"`,
}

// testEditsOfYAML expects check to foretell whatever the apply does with each converted edit.
func testEditsOfYAML(t *testing.T, cluster *testbed.Cluster) {
	var edits map[string]struct{ Before, After string }
	require.NoError(t, json.Unmarshal([]byte(read(t, "updates.json")), &edits))
	var before, after []string
	for _, name := range slices.Sorted(maps.Keys(edits)) {
		before, after = append(before, edits[name].Before), append(after, edits[name].After)
	}
	workspace := newWorkspace(t, cluster)
	write := func(documents []string) *manifest.Set {
		set, err := manifest.Load(manifest.Options{}, manifest.Reader("app.yaml", strings.NewReader(strings.Join(documents, "---\n"))))
		require.NoError(t, err)
		text, err := convert.JSON(set)
		require.NoError(t, err)
		workspace.Write("main.tf.json", string(text))
		return set
	}
	workspace.Write("storage.tf", read(t, "storage.tf"))
	write(before)
	workspace.Init()
	workspace.Apply()
	cluster.Kubectl(t, "wait", "--for=jsonpath={.status.phase}=Bound", "--timeout=90s", "pvc/pvc-grow", "pvc/pvc-grow-fixed-class")

	set := write(after)
	options := plan(workspace)
	found, report := findings(t, options), run(t, options).stdout
	old := objects(t, cluster)
	failed := apply(workspace)
	now, pending := objects(t, cluster), testbed.Changes(workspace.Plan())
	rules := rulesIn(found)
	for _, o := range set.Objects {
		address, name := o.Type+"."+o.ID, o.Kind+" "+o.Name
		// The rules of synth have their own tests.
		said := strings.Join(regexp.MustCompile(`address-changed|already-exists|data-loss|replacement|update-\w+|value-(?:stays|inherited)`).FindAllString(rules[address], -1), " ")
		if !bytes.Equal(old[name].Spec, now[name].Spec) {
			assert.Contains(t, report, "\n\n"+o.Kind+" default/"+o.Name+"\n  ", "the diff lacks a change that the apply made")
		}
		switch {
		case old[name].Metadata.UID != now[name].Metadata.UID && (o.Kind == "PersistentVolumeClaim" || strings.HasSuffix(o.Name, "delete-policy")):
			assert.Regexp(t, "data-loss|address-changed", said, name)
		case old[name].Metadata.UID != now[name].Metadata.UID && o.Kind == "Job":
			assert.Empty(t, said, name)
			assert.Regexp(t, o.Name+" +runs again ", report)
		case old[name].Metadata.UID != now[name].Metadata.UID:
			assert.Equal(t, "replacement", said, name)
			assert.Contains(t, found[address][0].Message, "because of a change to ", name)
		case failed[address] != "":
			assert.Regexp(t, "update-refused|already-exists|address-changed", said, "%s: %s", name, failed[address])
		case slices.Contains(pending, "update "+address):
			assert.Equal(t, "update-ignored", said, name)
		case staleValues[o.Name] != "" && regexp.MustCompile(staleValues[o.Name]).Match(now[name].Spec):
			assert.Regexp(t, "^value-", said, name)
		case o.Name == "svc-prepend-port": // The new port still takes the old one's node port.
			assert.Equal(t, "value-inherited", said, name)
		default:
			assert.Empty(t, said, name)
		}
	}
	assert.Contains(t, found["kubernetes_stateful_set_v1.statefulset_default_sts-claim-grow"][0].Message, "--cascade=orphan")
}
