package tftest_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/tftest"
)

func Example() {
	t := newPrintingTest()
	defer t.end()

	stack := tftest.Synth(t, func(app cdktf.App) {
		stack := cdktf.NewTerraformStack(app, new("shop"))
		provider.NewKubernetesProvider(stack, new("kubernetes"), &provider.KubernetesProviderConfig{})
		for _, name := range []string{"web", "worker"} {
			configmapv1.NewConfigMapV1(stack, &name, &configmapv1.ConfigMapV1Config{
				Metadata: &meta.Metadata{Name: &name},
				Data:     tf.Map(map[string]string{"LOG_LEVEL": "info"}),
			})
		}
	})

	stack.HasCount(t, "kubernetes_config_map_v1", 2)
	stack.Has(t, "kubernetes_config_map_v1", &configmapv1.ConfigMapV1Config{
		Metadata: &meta.Metadata{Name: new("worker")},
		Data:     tf.Map(map[string]string{"LOG_LEVEL": "debug"}),
	})
	// Output:
	// none of the 2 blocks at kubernetes_config_map_v1 matches. The closest is kubernetes_config_map_v1.worker (- want, + got):
	//   data.LOG_LEVEL
	//     - "debug"
	//     + "info"
}

func ExampleSynthFails() {
	t := newPrintingTest()
	defer t.end()

	problem := tftest.SynthFails(t, "required", func(app cdktf.App) {
		stack := cdktf.NewTerraformStack(app, new("shop"))
		provider.NewKubernetesProvider(stack, new("kubernetes"), &provider.KubernetesProviderConfig{})
		configmapv1.NewConfigMapV1(stack, new("settings"), &configmapv1.ConfigMapV1Config{})
	})
	fmt.Println(problem.Construct, problem.Field)
	// Output: shop/settings Metadata
}

// printingTest stands in for a test's *testing.T, and prints its failures.
type printingTest struct {
	testing.TB
	dir string
}

func newPrintingTest() *printingTest {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		panic(err)
	}
	return &printingTest{dir: dir}
}

func (t *printingTest) end()                              { _ = os.RemoveAll(t.dir) }
func (t *printingTest) Helper()                           {}
func (t *printingTest) TempDir() string                   { return t.dir }
func (t *printingTest) Errorf(format string, args ...any) { fmt.Printf(format+"\n", args...) }
func (t *printingTest) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }
