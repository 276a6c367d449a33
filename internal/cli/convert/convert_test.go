package convert_test

import (
	"encoding/json"
	"flag"
	"go/format"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/cli/convert"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/tf"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func TestGoldenOutput(t *testing.T) {
	set := load(t, manifest.Options{}, sample{path: "testdata/shop.yaml"})
	program, err := convert.Go(set, "main")
	require.NoError(t, err)
	configuration, err := convert.JSON(set)
	require.NoError(t, err)
	for name, got := range map[string][]byte{"shop.go.txt": program, "shop.tf.json": configuration, "shop.tf": convert.HCL(set)} {
		path := filepath.Join("testdata", name)
		if *update {
			testbed.WriteFile(t, path, string(got))
		}
		want, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, string(want), string(got), name)
	}
}

func TestCorpusIsTypedAndValid(t *testing.T) {
	samples := corpus(t)
	all := load(t, manifest.Options{}, samples...)
	require.Empty(t, errorsOf(all))
	configuration := convert.HCL(all)
	assert.Equal(t, string(hclwrite.Format(configuration)), string(configuration))

	public := load(t, manifest.Options{}, slices.DeleteFunc(samples, func(s sample) bool { return !s.public })...)
	t.Logf("%d of %d public objects are typed", countTyped(public), len(public.Objects))
	assert.GreaterOrEqual(t, countTyped(public)*10, len(public.Objects)*9)
}

func TestInvalidPublicFileIsAnError(t *testing.T) {
	_, err := manifest.Load(manifest.Options{}, manifest.Files(testbed.Shared(t, "manifests", invalidSamples[0])))
	assert.ErrorContains(t, err, "(document 2): Pod random-generator: spec.containers[0].priorityClassName: Container has no such field")
}

func TestGoSynthesizesWhatLoadingDoes(t *testing.T) {
	set := load(t, manifest.Options{}, append(corpus(t), sample{path: fixture(t, "requests.yaml")})...)
	adopted := load(t, manifest.Options{Import: true}, sample{path: "testdata/names.yaml"}, sample{path: fixture(t, "crd.yaml")})
	set.Objects = append(set.Objects, adopted.Objects...)

	loadedDir := t.TempDir()
	app := cdktf.NewApp(&cdktf.AppConfig{Outdir: &loadedDir})
	stack := cdktf.NewTerraformStack(app, new("main"))
	provider.NewKubernetesProvider(stack, new("kubernetes"), &provider.KubernetesProviderConfig{})
	set.AddTo(stack)
	require.NoError(t, tf.Synth(app))
	loaded := synthesized(t, loadedDir)

	source, err := convert.Go(set, "main")
	require.NoError(t, err)
	formatted, err := format.Source(source)
	require.NoError(t, err)
	require.Equal(t, string(formatted), string(source))
	module := testbed.NewUserModule(t)
	module.Write("main.go", string(source))
	module.Go("run", ".")
	assert.Empty(t, cmp.Diff(loaded, synthesized(t, filepath.Join(module.Dir, "cdktf.out"))))

	// The cluster test applies the JSON that convert writes, so this carries its result over.
	direct, err := convert.JSON(set)
	require.NoError(t, err)
	assert.Empty(t, cmp.Diff(loaded, meaning(t, []byte(testbed.WithoutGuards(t, string(direct))))))
}

func TestProgramSuitsTftestAndSaysWhenNodeIsMissing(t *testing.T) {
	testbed.Tool(t, "node")
	source, err := convert.Go(load(t, manifest.Options{Import: true}, sample{path: "testdata/names.yaml"}), "main")
	require.NoError(t, err)
	module := testbed.NewUserModule(t)
	module.Write("main.go", string(source))
	module.Write("main_test.go", `package main

import (
	"testing"

	"github.com/kubesynth/kubesynth/tftest"
)

func TestDeclare(t *testing.T) { tftest.Synth(t, declare) }
`)
	assert.Contains(t, module.Go("test", "-v", "."), "--- PASS: TestDeclare")
	module.Go("build", "-o", "program", ".")
	program := filepath.Join(module.Dir, "program")

	temporary := t.TempDir()
	withNode := testbed.Command(t, module.Dir, program)
	withNode.Env = append(withNode.Env, "TMPDIR="+temporary)
	testbed.Run(t, withNode)
	left, err := filepath.Glob(filepath.Join(temporary, "jsii*"))
	require.NoError(t, err)
	assert.Empty(t, left)

	withoutNode := testbed.Command(t, module.Dir, program)
	withoutNode.Env = append(withoutNode.Env, "PATH=", "JSII_NODE=")
	output, err := withoutNode.CombinedOutput()
	assert.EqualError(t, err, "exit status 1")
	assert.Equal(t, "cdktf needs Node.js, which was not found: install Node.js 20 or later and put node on your PATH\n", string(output))
}

// A configuration is what Terraform's JSON holds apart from cdktf's backend and comments.
type configuration struct {
	Terraform struct {
		RequiredProviders any `json:"required_providers"`
	}
	Provider any
	Resource map[string]map[string]map[string]any
	Import   []map[string]any
	Removed  []map[string]any
}

func synthesized(t *testing.T, outdir string) configuration {
	data, err := os.ReadFile(filepath.Join(outdir, "stacks", "main", "cdk.tf.json"))
	require.NoError(t, err)
	return meaning(t, []byte(testbed.WithoutGuards(t, string(data))))
}

func meaning(t *testing.T, data []byte) (parsed configuration) {
	require.NoError(t, json.Unmarshal(data, &parsed))
	require.NotEmpty(t, parsed.Resource)
	for _, resources := range parsed.Resource {
		for _, body := range resources {
			delete(body, "//")
		}
	}
	return parsed
}

func TestVariablesAreDistinctIdentifiers(t *testing.T) {
	set := load(t, manifest.Options{Import: true}, sample{path: "testdata/names.yaml"})
	source, err := convert.Go(set, "shop")
	require.NoError(t, err)
	for _, variable := range []string{"aBConfigMap", "aBConfigMap2", "aBConfigMap3", "configmapNamed1st", "clusterroleNamed", "declareNamed", "addResources2"} {
		assert.Contains(t, string(source), "\t"+variable+" := ")
	}
	assert.Contains(t, string(source), "func AddResources(scope constructs.Construct) {")
	assert.NotContains(t, string(source), "func main")
}
