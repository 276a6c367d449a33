// Package customresources generates Go from published CRDs, and writes their examples with it.
package customresources

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/cli/generate"
	"github.com/kubesynth/kubesynth/internal/k8s/load/document"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

var public = flag.Bool("public", false, "compile the Go of the published CRDs, and deploy their examples")

// program synthesizes each invalid object in an app of its own and prints the outcome, and then the
// definitions and the valid objects in two stacks.
const program = `package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/kubesynth/kubesynth/crd"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/tf"
%s)

func newStack(app cdktf.App, id string) cdktf.TerraformStack {
	stack := cdktf.NewTerraformStack(app, &id)
	provider.NewKubernetesProvider(stack, new("kubernetes"), &provider.KubernetesProviderConfig{})
	return stack
}

func invalid(name string, declare func(cdktf.TerraformStack)) {
	err := tf.Run(&cdktf.AppConfig{Outdir: new("invalid")}, func(app cdktf.App) { declare(newStack(app, "app")) })
	fmt.Println(name, strings.Join(strings.Fields(fmt.Sprint(err)), " "))
}

func main() {
%s
	tf.Main(func(app cdktf.App) {
		definitions, err := manifest.Load(manifest.Options{}, manifest.Files(os.Args[1:]...))
		if err != nil {
			panic(err)
		}
		stack := newStack(app, "objects")
		definitions.AddDefinitionsTo(newStack(app, "definitions"), stack)
%s	})
}
`

// refusedAt has the Go field, or the start of it, in which the API server finds each invalid example's first fault.
var refusedAt = map[string]string{
	"HTTPRoute.invalid-1": "Spec.Rules[0].Matches[0].Headers[1] ", "HTTPRoute.invalid-2": "Spec.Rules[0].BackendRefs[0] ",
	"HTTPRoute.invalid-3": "Spec.Rules[0].Filters[0] ", "HTTPRoute.invalid-4": "Spec.Hostnames[0] ",
	"HTTPRoute.invalid-5": "Spec.Rules[0].Matches[0].Path ", "HTTPRoute.invalid-6": "Spec.Rules[0] ",
	"Gateway.invalid-1": "Spec.Listeners[1] ", "Gateway.invalid-2": "Spec.Listeners ",
	"Gateway.invalid-3": "Spec.Addresses[0] ", "Gateway.invalid-4": "Spec.Listeners[0].Port ",
}

type example struct {
	file, id string
	object   map[string]any
}

func matching(t *testing.T, pattern string) []string {
	paths, err := filepath.Glob(filepath.Join(testbed.Shared(t, "crds"), pattern))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	return paths
}

// examples gives each object a namespace of its own, since some have one name.
func examples(t *testing.T, pattern string) (all []example) {
	for _, path := range matching(t, pattern) {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		_, file, _ := strings.Cut(strings.TrimSuffix(filepath.Base(path), ".yaml"), "--")
		for doc, fault := range document.Read(strings.NewReader(string(text))) {
			require.Nil(t, fault)
			e := example{file, fmt.Sprint("example-", len(all)), doc.Value.(map[string]any)}
			e.object["metadata"].(map[string]any)["namespace"] = e.id
			all = append(all, e)
		}
	}
	return all
}

func TestPublishedCRDsAndTheirExamples(t *testing.T) {
	if !*public {
		t.Skip("run make verify-crds")
	}
	definitions, valid, invalid := matching(t, "*.crd.yaml"), examples(t, "*.example*.yaml"), examples(t, "*.invalid-*.yaml")
	module := testbed.NewUserModule(t)
	require.NoError(t, generate.Write(t.Context(), io.Discard, generate.CRDs{Paths: definitions, Out: filepath.Join(module.Dir, "gen")}))
	module.Write("main.go", writeProgram(t, module, valid, invalid))
	module.Go("vet", "./...")

	printed := module.Go(append([]string{"run", "."}, definitions...)...)
	require.Len(t, invalid, len(refusedAt))
	for file, field := range refusedAt {
		_, outcome, _ := strings.Cut(printed, file+" ")
		outcome, _, _ = strings.Cut(outcome, "\n")
		assert.Contains(t, outcome, "app/example-", file)
		assert.Contains(t, outcome, ": "+field, file)
		assert.Contains(t, outcome, "main.go:", file)
	}

	cluster := testbed.StartCluster(t)
	for _, e := range valid {
		cluster.Kubectl(t, "create", "namespace", e.id)
	}
	for _, stack := range []string{"definitions", "objects"} {
		workspace := testbed.OpenWorkspace(t, testbed.Terraform, filepath.Join(module.Dir, "cdktf.out", "stacks", stack))
		workspace.Connect(cluster)
		workspace.Init()
		workspace.Apply()
		assert.Empty(t, testbed.Changes(workspace.Plan()), "a second plan of %s", stack)
	}
	for _, e := range valid {
		assertAsByKubectl(t, cluster, e)
	}
	t.Logf("%d valid objects applied and settled, and %d invalid ones were refused", len(valid), len(invalid))
}

func writeProgram(t *testing.T, module *testbed.UserModule, valid, invalid []example) string {
	known, names := goTypes{}, map[string]string{}
	known.read(t, testbed.Root(t, "crd"))
	var imports, validCalls, invalidCalls strings.Builder
	call := func(e example) string {
		fields := maps.Clone(e.object)
		apiVersion, kind := fields["apiVersion"].(string), fields["kind"].(string)
		maps.DeleteFunc(fields, func(key string, _ any) bool { return slices.Contains([]string{"apiVersion", "kind", "status"}, key) })
		if names[apiVersion] == "" {
			names[apiVersion] = known.read(t, filepath.Join(module.Dir, "gen", apiVersion))
			fmt.Fprintf(&imports, "%s %q\n", names[apiVersion], testbed.UserModulePath+"/gen/"+apiVersion)
		}
		return fmt.Sprintf("%s.New%s(stack, new(%q), %s)", names[apiVersion], kind, e.id, known.literal(t, "*"+names[apiVersion]+"."+kind+"Config", fields))
	}
	for _, e := range valid {
		fmt.Fprintln(&validCalls, call(e))
	}
	for _, e := range invalid {
		fmt.Fprintf(&invalidCalls, "invalid(%q, func(stack cdktf.TerraformStack) { %s })\n", e.file, call(e))
	}
	return fmt.Sprintf(program, &imports, &invalidCalls, &validCalls)
}

// assertAsByKubectl compares an object's spec with the one that the server would make of its YAML.
func assertAsByKubectl(t *testing.T, cluster *testbed.Cluster, e example) {
	metadata := e.object["metadata"].(map[string]any)
	got := cluster.Kubectl(t, "get", e.object["kind"].(string), metadata["name"].(string), "--namespace="+e.id, "--output=jsonpath={.spec}")
	metadata["namespace"] = "default"
	text, err := json.Marshal(e.object)
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "object.json")
	testbed.WriteFile(t, path, string(text))
	want := cluster.Kubectl(t, "create", "--dry-run=server", "--filename="+path, "--output=jsonpath={.spec}")
	assert.JSONEq(t, wholeCPUs.ReplaceAllString(want, `"cpu":$1`), got, e.file)
}

// wholeCPUs finds quantities that have only digits, which the provider sends as numbers.
var wholeCPUs = regexp.MustCompile(`"cpu":"(\d+)"`)
