package check_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/cli/check"
	"github.com/kubesynth/kubesynth/internal/k8s/load/stacks"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kube"
	k8smanifest "github.com/kubesynth/kubesynth/kubernetes/manifest"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/tf"
)

// synthShop writes an app whose stack "reader" reads a value of "base", and whose stack "gadgets" needs a definition of it.
func synthShop(t *testing.T, dir string, version int) {
	definition := strings.NewReplacer("RULE", "true", "SUBRESOURCES", "{}", "Thing", "Gadget", "things", "gadgets").Replace(read(t, "../../../k8s/custom/testdata/things.yaml"))
	require.NoError(t, tf.Run(&cdktf.AppConfig{Outdir: new(filepath.Join(dir, "out"))}, func(app cdktf.App) {
		newStack := func(id string) (*kube.Stack, kube.Namespace) {
			stack := kube.NewStack(app, id)
			stack.SkipWaits()
			cdktf.NewLocalBackend(stack, &cdktf.LocalBackendConfig{Path: new(filepath.Join(dir, id+".tfstate"))})
			return stack, stack.ExistingNamespace("shops", kube.AsIs)
		}
		base, ns := newStack("base")
		page := ns.ConfigMap("page", map[string]string{"index.html": fmt.Sprintf("<h1>Shop</h1>\n<p>Version %d</p>\n", version)})
		ns.Secret("login", map[string]string{"username": "orders", "password": fmt.Sprint(marker, version)})
		image := fmt.Sprint("shop/orders:", version)
		web := ns.Deployment("orders", kube.Container{Image: image, Ports: kube.Ports{"http": 8080}, Mounts: kube.Mounts{"/www": page}})
		service := web.Expose(80, "http")
		ns.Ingress("orders", kube.Routes{fmt.Sprintf("v%d.example.com/", version): service})
		ns.Job("migrate", kube.Container{Image: image})
		set, err := manifest.Load(manifest.Options{}, manifest.Reader("gadgets.yaml", strings.NewReader(definition)))
		require.NoError(t, err)

		_, ns = newStack("reader")
		ns.ConfigMap("address", map[string]string{"uid": *page.Resource().Metadata().Uid()})

		gadgets, _ := newStack("gadgets")
		set.AddDefinitionsTo(base, gadgets)
		for _, name := range []string{"a", "b"} {
			k8smanifest.NewManifest(gadgets, &name, &k8smanifest.ManifestConfig{Manifest: &map[string]any{
				"apiVersion": "example.com/v1", "kind": "Gadget", "metadata": map[string]any{"name": name, "namespace": "shops"}, "spec": map[string]any{"size": 1},
			}})
		}
	}))
}

func testSeveralStacks(t *testing.T, cluster *testbed.Cluster) {
	testbed.Setenv(t)
	t.Setenv("KUBE_CONFIG_PATH", cluster.Kubeconfig)
	cluster.Kubectl(t, "create", "namespace", "shops")
	dir := t.TempDir()
	synthShop(t, dir, 1)
	naming := func(names ...string) check.Options {
		return check.Options{Source: stacks.Source{Output: filepath.Join(dir, "out")}, Stacks: names}
	}

	found := findings(t, naming("*"))["stack"]
	assert.Equal(t, []finding{
		{"gadgets", "error", "plan-failed", "stack", "", "the stack base defines the kind Gadget, and is not deployed as it is now; first run: kubesynth deploy base."},
		{"reader", "error", "plan-failed", "stack", "", "the stack base has values that this one reads, and is not deployed as it is now; first run: kubesynth deploy base."},
	}, found)
	t.Run("OpenTofu", func(t *testing.T) {
		t.Setenv("TERRAFORM_BINARY_NAME", string(testbed.OpenTofu))
		assert.Equal(t, found, findings(t, naming("gadgets", "reader"))["stack"])
	})
	assert.ErrorContains(t, run(t, naming("base", "raeder")).err, `the app has no stack "raeder", only base, gadgets, reader; did you mean "reader"?`)

	testbed.Run(t, testbed.Command(t, filepath.Join(dir, "out", "stacks", "base"), "env", "KUBE_CONFIG_PATH="+cluster.Kubeconfig, "terraform", "apply", "kubesynth.tfplan"))
	synthShop(t, dir, 2)
	got := run(t, naming("reader", "base"))
	require.NoError(t, got.err)
	pinned(t, "stacks.golden", regexp.MustCompile(`-chdir=\S+`).ReplaceAllString(got.stdout, "-chdir=DIR"))

	t.Setenv("KUBE_CONFIG_PATH", stoppedCluster(t, cluster))
	assert.Regexp(t, "^the cluster cannot be reached: .*connection refused\n.*$", failure(t, naming("base")))
}
