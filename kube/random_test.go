package kube_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/tftest"
)

var (
	programCount = flag.Int("programs", 1, "how many random programs to apply")
	editCount    = flag.Int("edits", 1, "how often to edit each random program")
	firstSeed    = flag.Int("seed", 1, "the seed of the first random program")
)

func TestTheOrderOfCallsChangesNothing(t *testing.T) {
	for seed := range 2 {
		synth := func(order uint64) string {
			return tftest.Synth(t, func(app cdktf.App) {
				declareRandom(kube.NewStack(app, "main").Cluster, "shop", dice{name: fmt.Sprint(seed)}, rand.New(rand.NewPCG(order, 0)))
			}).JSON()
		}
		assert.Empty(t, cmp.Diff(synth(1), synth(2)), "seed %d", seed)
	}
}

func editedProgramsEndLikeNewOnes(t *testing.T, cluster *testbed.Cluster) {
	// apply gives each program the namespace PREFIX-SEED, and returns the objects without the prefix.
	apply := func(w *testbed.Workspace, prefix string, version int) map[string]any {
		deploy(t, w, func(stack *kube.Stack) {
			for seed := *firstSeed; seed < *firstSeed+*programCount; seed++ {
				declareRandom(stack.Cluster, fmt.Sprintf("%s-%d", prefix, seed), dice{fmt.Sprint(seed), version}, rand.New(rand.NewPCG(uint64(version), 0)))
			}
		})
		return liveObjects(t, cluster, prefix)
	}
	edited := newWorkspace(t, cluster)
	apply(edited, "edited", 0)
	require.Empty(t, testbed.Changes(edited.Plan()), "the second plan")
	for version := 1; version <= *editCount; version++ {
		got := apply(edited, "edited", version)
		require.Empty(t, testbed.Changes(edited.Plan()), "the plan after edit %d", version)
		want := apply(newWorkspace(t, cluster), fmt.Sprint("fresh", version), version)
		require.Greater(t, len(want), 10**programCount)
		require.Empty(t, cmp.Diff(want, got), "after edit %d (- fresh, + edited)", version)
	}
}

// Under kubesynth deploy, an edit also replaces nothing but a Job.
func deployedProgramsEndLikeNewOnes(t *testing.T, cluster *testbed.Cluster) {
	testbed.Long(t)
	tools := t.TempDir()
	testbed.Run(t, testbed.Command(t, testbed.Root(t), "go", "build", "-o", tools, "./cmd/kubesynth"))
	deploy := func(dir, prefix string, version int, args ...string) string {
		require.NoError(t, tf.Run(&cdktf.AppConfig{Outdir: new(filepath.Join(dir, "cdktf.out"))}, func(app cdktf.App) {
			stack := kube.NewStack(app, "main")
			cdktf.NewLocalBackend(stack, &cdktf.LocalBackendConfig{Path: new(filepath.Join(dir, "state"))})
			stack.SkipWaits()
			for seed := *firstSeed; seed < *firstSeed+*programCount; seed++ {
				declareRandom(stack.Cluster, fmt.Sprintf("%s-%d", prefix, seed), dice{fmt.Sprint(seed + 1000), version}, rand.New(rand.NewPCG(uint64(version), 0)))
			}
		}))
		cmd := testbed.Command(t, dir, filepath.Join(tools, "kubesynth"), append([]string{"deploy", "--skip-synth"}, args...)...)
		cmd.Env = append(cmd.Env, cluster.Env()...)
		return testbed.Run(t, cmd)
	}
	dir := t.TempDir()
	deploy(dir, "deployed", 0, "--auto-approve")
	for version := 1; version <= *editCount; version++ {
		printed := deploy(dir, "deployed", version, "--auto-approve")
		assert.NotRegexp(t, `(?m)^\w+ \S+ +replaced`, printed)
		t.Logf("edit %d changes %d objects", version, len(regexp.MustCompile(`(?m)^\w+ \S+ +(changed|restarts|runs again)`).FindAllString(printed, -1)))
		require.Contains(t, deploy(dir, "deployed", version), "No changes.")
		prefix := fmt.Sprint("new", version)
		deploy(t.TempDir(), prefix, version, "--auto-approve")
		require.Empty(t, cmp.Diff(liveObjects(t, cluster, prefix), liveObjects(t, cluster, "deployed")), "after edit %d (- fresh, + edited)", version)
	}
}

// ownToTheServer are the keys, at any depth, whose values differ between two equal objects. The digest holds a Secret's uid.
var ownToTheServer = regexp.MustCompile(`^(uid|resourceVersion|generation|creationTimestamp|status|clusterIPs?|nodePort|` +
	`.*controller-uid|deployment.kubernetes.io/revision|deprecated.daemonset.template.generation|kubesynth/data-digest)$`)

// liveObjects returns what the programs with a prefix declared, and checks that their pods are admitted.
func liveObjects(t *testing.T, cluster *testbed.Cluster, prefix string) map[string]any {
	const kinds = "ns,cm,secret,pvc,sa,svc,ing,netpol,deploy,sts,ds,job,cronjob,hpa,pdb,role,rolebinding,clusterrole,clusterrolebinding,quota,limits,pc,httproutes"
	var list struct{ Items []json.RawMessage }
	require.NoError(t, json.Unmarshal([]byte(cluster.Kubectl(t, "get", kinds, "--all-namespaces", "--output=json")), &list))
	objects := map[string]any{}
	for _, item := range list.Items {
		var head struct {
			Kind     string
			Metadata struct {
				Name, Namespace string
			}
		}
		require.NoError(t, json.Unmarshal(item, &head))
		id, ours := strings.CutPrefix(head.Metadata.Namespace+head.Metadata.Name, prefix+"-")
		if madeForAPod := head.Kind == "PersistentVolumeClaim" && head.Metadata.Name != "shared"; !ours || madeForAPod {
			continue
		}
		assertAdmitted(t, cluster, head.Metadata.Namespace, item)
		var object map[string]any
		require.NoError(t, json.Unmarshal([]byte(strings.ReplaceAll(string(item), prefix+"-", "")), &object))
		if head.Kind == "Job" { // Its template's name holds the digest.
			delete(object["spec"].(map[string]any)["template"].(map[string]any)["metadata"].(map[string]any), "name")
		}
		objects[head.Kind+" "+strings.ReplaceAll(id, prefix+"-", "")] = withoutServerValues(object)
	}
	return objects
}

func withoutServerValues(value any) any {
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			withoutServerValues(element)
		}
	case map[string]any:
		for key, entry := range value {
			if inner, isMap := withoutServerValues(entry).(map[string]any); ownToTheServer.MatchString(key) || isMap && len(inner) == 0 {
				delete(value, key)
			}
		}
	}
	return value
}

// assertAdmitted asks the server about the pod of a workload.
func assertAdmitted(t *testing.T, cluster *testbed.Cluster, namespace string, workload []byte) {
	type spec struct {
		Template             struct{ Spec map[string]any }
		VolumeClaimTemplates []struct{ Metadata struct{ Name string } }
	}
	var object struct {
		Spec struct {
			spec
			JobTemplate struct{ Spec spec }
		}
	}
	require.NoError(t, json.Unmarshal(workload, &object))
	pod := object.Spec.Template.Spec
	if pod == nil {
		if pod = object.Spec.JobTemplate.Spec.Template.Spec; pod == nil {
			return
		}
	}
	for _, claim := range object.Spec.VolumeClaimTemplates {
		volumes, _ := pod["volumes"].([]any)
		pod["volumes"] = append(volumes, map[string]any{"name": claim.Metadata.Name, "persistentVolumeClaim": map[string]any{"claimName": "any"}})
	}
	status, answer := cluster.Post(t, "/api/v1/namespaces/"+namespace+"/pods?dryRun=All", map[string]any{"metadata": map[string]any{"name": "probe"}, "spec": pod})
	assert.Equal(t, http.StatusCreated, status, "%s", answer)
}
