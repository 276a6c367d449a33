package policy_test

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/kubernetes/manifest"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/podv1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/policy"
	"github.com/kubesynth/kubesynth/tf"
)

// One rule covers typed resources and manifests.
func ExampleAddRule() {
	outdir, _ := os.MkdirTemp("", "policy")
	defer os.RemoveAll(outdir)
	err := tf.Run(&cdktf.AppConfig{Outdir: &outdir}, func(app cdktf.App) {
		policy.AddRule(app, "our-registry", func(objects []*policy.Object, report *policy.Report) {
			for _, object := range objects {
				for _, container := range object.Containers() {
					if image, _ := container.Get("image").Text(); !strings.HasPrefix(image, "example.com/") {
						report.Error(container.Get("image"), "is not from our registry", "Mirror it.")
					}
				}
			}
		})

		stack := cdktf.NewTerraformStack(app, new("main"))
		provider.NewKubernetesProvider(stack, new("kubernetes"), nil)
		tag := cdktf.NewTerraformVariable(stack, new("tag"), &cdktf.TerraformVariableConfig{}).StringValue()
		podv1.NewPodV1(stack, new("typed"), &podv1.PodV1Config{
			Metadata: &meta.Metadata{Name: new("typed")},
			Spec: &podspec.PodSpec{Container: []*podspec.Container{
				{Name: new("ours"), Image: new("example.com/shop:" + *tag)},
				{Name: new("theirs"), Image: new("docker.io/library/redis:" + *tag)},
			}},
		})
		manifest.NewManifest(stack, new("untyped"), &manifest.ManifestConfig{Manifest: map[string]any{
			"apiVersion": "v1", "kind": "Pod", "metadata": map[string]any{"name": "untyped", "namespace": "default"},
			"spec": map[string]any{"containers": []any{map[string]any{"name": "main", "image": "nginx:1.27"}}},
		}})
	})

	problems, _ := errors.AsType[tf.Problems](err)
	for _, problem := range problems {
		fmt.Println(problem.Construct, problem.Field, problem.Value, problem.Message)
	}
	// Output:
	// main/typed Spec.Container[1].Image "docker.io/library/redis:${...}" is not from our registry
	// main/untyped Manifest["spec"]["containers"][0]["image"] "nginx:1.27" is not from our registry
}
