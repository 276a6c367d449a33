package convert_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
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

// versions writes the two versions that a file in testdata holds.
func versions(t *testing.T, name string) (before, after sample) {
	text, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	without := func(other string) sample {
		return sampleOf(t, regexp.MustCompile(`(?m)^.* # `+other+`\n`).ReplaceAllString(string(text), ""))
	}
	return without("after"), without("before")
}

func sampleOf(t *testing.T, text string) sample {
	path := filepath.Join(t.TempDir(), "objects.yaml")
	testbed.WriteFile(t, path, text)
	return sample{path: path}
}

// A deployment is a workspace that takes one set after another, as JSON or as HCL.
type deployment struct {
	*testbed.Workspace
	cluster *testbed.Cluster
	hcl     bool
}

func newDeployment(t *testing.T, cluster *testbed.Cluster, engine testbed.Engine, hcl bool) *deployment {
	d := &deployment{testbed.NewWorkspace(t, engine), cluster, hcl}
	d.Connect(cluster)
	d.Write("main.tf", string(convert.HCL(&manifest.Set{})))
	d.Init()
	return d
}

func (d *deployment) write(t *testing.T, set *manifest.Set) {
	if d.hcl {
		d.writeFiles(string(convert.HCL(set)), "{}")
		return
	}
	configuration, err := convert.JSON(set)
	require.NoError(t, err)
	d.writeFiles("", string(configuration))
}

func (d *deployment) writeFiles(hcl, json string) {
	d.Write("main.tf", hcl)
	d.Write("main.tf.json", json)
}

// applyAsReleased applies the configs as the release wrote them: without defaults or removed blocks.
func (d *deployment) applyAsReleased(t *testing.T, set *manifest.Set) {
	resources := map[string]object{}
	for _, o := range set.Objects {
		if resources[o.Type] == nil {
			resources[o.Type] = object{}
		}
		resources[o.Type][o.ID] = o.Config.ToTerraform()
	}
	configuration, err := json.Marshal(object{"resource": resources})
	require.NoError(t, err)
	d.writeFiles(string(convert.HCL(&manifest.Set{})), string(configuration))
	d.Apply()
}

func (d *deployment) uids(t *testing.T, set *manifest.Set) map[string]any {
	uids := map[string]any{}
	for i, live := range fetch(t, d.cluster, set) {
		uids[set.Objects[i].String()] = valueAt(live, "metadata", "uid")
	}
	return uids
}

// differencesFrom compares each object with its twin on the cluster that kubectl fills.
func (d *deployment) differencesFrom(t *testing.T, byKubectl *testbed.Cluster, set *manifest.Set) (found []string) {
	want, got := fetch(t, byKubectl, set), fetch(t, d.cluster, set)
	for i, o := range set.Objects {
		for _, difference := range differences(want[i], got[i], want) {
			found = append(found, o.String()+": "+difference)
		}
	}
	return found
}

func TestEditsEndAsWithKubectl(t *testing.T) {
	t.Parallel()
	byKubectl := testbed.StartCluster(t)
	d := newDeployment(t, testbed.StartCluster(t), testbed.Terraform, false)
	first, second := versions(t, "edits.yaml")
	before, after := load(t, manifest.Options{Strict: true}, first), load(t, manifest.Options{Strict: true}, second)

	byKubectl.Kubectl(t, "apply", "-f", first.path)
	d.applyAsReleased(t, before)
	uids := d.uids(t, before)

	for _, step := range []struct {
		sample
		set *manifest.Set
	}{{second, after}, {first, before}} {
		byKubectl.Kubectl(t, "apply", "-f", step.path)
		d.write(t, step.set)
		d.Apply()
		assert.Empty(t, strings.Join(d.differencesFrom(t, byKubectl, step.set), "\n"))
		assert.Equal(t, uids, d.uids(t, step.set))
	}
	assertNoChanges(t, d.Workspace)
}

// Each default that is written must be what the server gave the object before.
func TestDefaultsPlanNoChangeForDeployedObjects(t *testing.T) {
	t.Parallel()
	d := newDeployment(t, testbed.StartCluster(t), testbed.OpenTofu, true)
	_, unset := versions(t, "edits.yaml")
	set := load(t, manifest.Options{Strict: true}, unset)
	d.applyAsReleased(t, set)
	d.write(t, set)
	assertNoChanges(t, d.Workspace)
}

// leftToCheck lists the shared edits that kubectl makes and the provider cannot, or makes only by replacing the object.
var leftToCheck = []string{"dep-drop-pullsecrets", "ing-drop-class", "job-ttl", "rb-group-to-sa", "sts-history"}

func TestSharedEditsEndAsWithKubectl(t *testing.T) {
	if !*allEdits {
		t.Skip("make verify-edits runs it")
	}
	text, err := os.ReadFile(testbed.Shared(t, "failing", "updates.json"))
	require.NoError(t, err)
	var edits map[string]struct{ Before, After string }
	require.NoError(t, json.Unmarshal(text, &edits))
	var before, after []sample
	names := slices.Sorted(maps.Keys(edits))
	for _, name := range names {
		before, after = append(before, sampleOf(t, edits[name].Before)), append(after, sampleOf(t, edits[name].After))
	}
	byKubectl := testbed.StartCluster(t)
	d := newDeployment(t, testbed.StartCluster(t), testbed.Terraform, false)
	deployed := load(t, manifest.Options{}, before...)
	d.applyAsReleased(t, deployed)
	uids := d.uids(t, deployed)
	edited := &manifest.Set{}
	for i, name := range names {
		forms := &manifest.Forms{}
		if name == "pvc-gains-finalizer" {
			forms.Adopt = []string{"PersistentVolumeClaim"}
		}
		edited.Objects = append(edited.Objects, load(t, manifest.Options{Forms: forms}, after[i]).Objects...)
	}
	d.write(t, edited)
	_, err = d.Try("apply", "-auto-approve")
	require.Error(t, err, "the server refuses some of these")

	var differing []string
	for i, name := range names {
		byKubectl.Kubectl(t, "apply", "-f", before[i].path)
		edit := testbed.Command(t, "", "kubectl", "apply", "-f", after[i].path)
		edit.Env = append(edit.Env, byKubectl.Env()...)
		if _, refused := testbed.Try(edit); refused != nil {
			t.Logf("%s: kubectl refuses it", name)
			continue
		}
		set := load(t, manifest.Options{}, after[i])
		found := d.differencesFrom(t, byKubectl, set)
		for object, uid := range d.uids(t, set) {
			if uid != uids[object] {
				found = append(found, "replaced")
			}
		}
		if found != nil {
			t.Logf("%s: %s", name, found)
			differing = append(differing, name)
		}
	}
	assert.Equal(t, leftToCheck, differing)
}
