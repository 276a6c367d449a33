package released

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

// A program is a main package in testdata/app, with its stacks in the order of deployment.
type program struct {
	name, folder string
	stacks       []string
}

var programs = []program{
	{"app", ".", []string{"platform", "shop"}},
	{"started", "started", []string{"main"}},
	{"converted", "converted", []string{"main"}},
	{"kube", "kube", []string{"definitions", "store"}},
	{"office", "office", []string{"kinds", "office"}},
}

// additions has what a stack has gained since its release.
var additions = map[string]string{
	"app.platform": `{"removed": [{"from": "kubernetes_manifest.configmap_shop_flags", "lifecycle": {"destroy": false}}]}`,
	// The first mends a wrong value: the web mounts a claim that only one node can have.
	"kube.store": `{"resource": {
		"kubernetes_deployment_v1": {"deployment_store_web": {"spec": {"strategy": {"type": "Recreate", "rolling_update": null}}}},
		"kubernetes_stateful_set_v1": {"statefulset_store_db": {"spec": {"update_strategy": [{"type": "RollingUpdate", "rolling_update": [{"partition": 0}]}]}}}}}`,
	// It lets a plan hide the values that are sensitive.
	"office.office": `{"resource": {"kubernetes_manifest": {"printer_office_lobby__13bcf04d": {
		"object": "${[\"${module.quota.name}\", \"${random_integer.sheets.result}\"] == [] ? null : null}"}}}}`,
}

// withAdditions applies a JSON merge patch.
func withAdditions(t *testing.T, configuration, added string) string {
	var blocks, patch map[string]any
	require.NoError(t, json.Unmarshal([]byte(configuration), &blocks))
	require.NoError(t, json.Unmarshal([]byte(cmp.Or(added, "{}")), &patch))
	merge(blocks, patch)
	joined, err := json.Marshal(blocks)
	require.NoError(t, err)
	return string(joined)
}

func merge(into, patch map[string]any) {
	for key, value := range patch {
		inner, isObject := value.(map[string]any)
		if existing, bothObjects := into[key].(map[string]any); isObject && bothObjects {
			merge(existing, inner)
		} else if into[key] = value; value == nil {
			delete(into, key)
		}
	}
}

// holders has the resources of each stack that are guarded for their data.
var holders = map[string][]string{
	"kube.definitions": {"kubernetes_manifest.customresourcedefinition_databases_example_com"},
	"office.kinds":     {"kubernetes_manifest.customresourcedefinition_printers_office_example_com"},
	"kube.store": {
		"kubernetes_manifest.database_store_orders__5a40b7fe", "kubernetes_namespace_v1.namespace_store",
		"kubernetes_persistent_volume_claim_v1.persistentvolumeclaim_store_files",
		"kubernetes_stateful_set_v1.statefulset_store_db", "kubernetes_stateful_set_v1.statefulset_store_queue",
	},
}

// liveObjects returns those that a plan updates, without what the server keeps about them, and without the one strategy that is mended.
func liveObjects(t *testing.T, cluster *testbed.Cluster, plan *tfjson.Plan) map[string]any {
	objects := map[string]any{}
	for _, change := range plan.ResourceChanges {
		if !change.Change.Actions.Update() {
			continue
		}
		kind, metadata := fields.ResourceOf(change.Type).Kind, synthesized.FirstBlock(synthesized.Dig(change.Change.Before, "metadata"))
		if manifest := synthesized.Dig(change.Change.Before, "manifest"); manifest != nil {
			kind, metadata = synthesized.Dig(manifest, "kind").(string), synthesized.Dig(manifest, "metadata")
		}
		namespace, _ := synthesized.Dig(metadata, "namespace").(string)
		text := cluster.Kubectl(t, "get", kind, synthesized.Dig(metadata, "name").(string), "--namespace="+namespace, "--output=json")
		volatile := `{"status": null, "metadata": {"resourceVersion": null}}`
		if change.Name == "deployment_store_web" {
			volatile = `{"status": null, "metadata": {"resourceVersion": null, "generation": null}, "spec": {"strategy": null}}`
		}
		objects[change.Address] = withAdditions(t, text, volatile)
	}
	return objects
}

var guardKey = regexp.MustCompile(`^create terraform_data\.kubesynth_data\["(\S+) `)

func newUserModule(t *testing.T) *testbed.UserModule {
	user := testbed.NewUserModule(t)
	require.NoError(t, os.CopyFS(user.Dir, os.DirFS("testdata/app")))
	return user
}

func TestTheReleasesTestsPass(t *testing.T) {
	t.Parallel()
	testbed.Tool(t, string(testbed.Terraform))
	testbed.Mirror(t, testbed.Kubernetes)
	output := newUserModule(t).Go("test", "-vet=off", ".", "./started", "./office")
	for _, folder := range []string{"", "/started", "/office"} {
		assert.Regexp(t, `(?m)^ok\s+example.com/app`+folder+`\s`, output)
	}
}

func TestProgramsGainGuardsAndChangeNoObject(t *testing.T) {
	t.Parallel()
	testbed.Mirror(t, testbed.Kubernetes, testbed.Random)
	user := newUserModule(t)
	cluster := testbed.StartCluster(t)
	for _, program := range programs {
		t.Run(program.name, func(t *testing.T) {
			t.Parallel()
			project, err := filepath.EvalSymlinks(filepath.Join(user.Dir, program.folder))
			require.NoError(t, err)
			testbed.Run(t, user.Command("run", "-C", project, "."))
			for _, stack := range program.stacks {
				kept := func(extension string) string {
					return strings.ReplaceAll(readFile(t, "testdata", "stacks", program.name+"."+stack+extension), "$PROJECT", project)
				}
				workspace := testbed.OpenWorkspace(t, testbed.Terraform, filepath.Join(project, "cdktf.out", "stacks", stack))
				workspace.Connect(cluster)
				today := readFile(t, workspace.Dir, "cdk.tf.json")
				assert.JSONEq(t, withAdditions(t, kept(".json"), additions[program.name+"."+stack]), testbed.WithoutGuards(t, today), stack)
				restoreState := func() {
					testbed.WriteFile(t, filepath.Join(project, "terraform."+stack+".tfstate"), kept(".state"))
				}

				// This server lacks the objects, so the release's JSON creates them again. Starting
				// from the kept state keeps the values that only the state holds, such as a random name.
				workspace.Write("cdk.tf.json", kept(".json"))
				restoreState()
				workspace.Init()
				patches := strings.Count(kept(".state"), `"type": "kubernetes_labels"`) // Their objects exist on every server.
				assert.Regexp(t, fmt.Sprintf(`Resources: [1-9]\d* added, %d changed, 0 destroyed`, patches), workspace.Run("apply", "-auto-approve"), stack)

				// The kept state has the old server's uids, which the plan's refresh replaces.
				workspace.Write("cdk.tf.json", today)
				restoreState()
				plan := workspace.Plan()
				var guards []string
				before := liveObjects(t, cluster, plan)
				for _, change := range testbed.Changes(plan) {
					assert.Regexp(t, `^(create terraform_data\.|update kubernetes_)`, change, stack)
					if holder := guardKey.FindStringSubmatch(change); holder != nil {
						guards = append(guards, holder[1])
					}
				}
				assert.ElementsMatch(t, holders[program.name+"."+stack], guards, stack)
				for name, output := range plan.OutputChanges {
					assert.True(t, output.Actions.NoOp(), "the output %s changes", name)
				}
				workspace.Apply()
				assert.Equal(t, before, liveObjects(t, cluster, plan))
				_, err := workspace.Try("plan", "-detailed-exitcode")
				assert.NoError(t, err, "%s does not settle", stack)
			}
		})
	}
}

func readFile(t *testing.T, elem ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(elem...))
	require.NoError(t, err)
	return string(text)
}
