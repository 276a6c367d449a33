package manifest_test

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
)

func TestProblemsAtSynthPointIntoTheYAML(t *testing.T) {
	file := filepath.Join(t.TempDir(), "app.yaml")
	testbed.WriteFile(t, file, `apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {LOG_LEVEL: info}
---
apiVersion: v1
kind: Pod
metadata: {name: typed}
spec:
  containers:
    - name: main
      image: example.com/shop
      env:
        - name: LEVEL
          valueFrom:
            configMapKeyRef: {name: settings, key: LOG_LEVL}
---
apiVersion: v1
kind: Pod
metadata: {name: fallback, finalizers: [example.com/keep]}
spec:
  containers:
    - name: Main
      image: nginx
`)
	set, err := manifest.Load(manifest.Options{}, manifest.Files(file))
	require.NoError(t, err)
	err = tf.Run(&cdktf.AppConfig{Outdir: new(t.TempDir())}, func(app cdktf.App) {
		stack := cdktf.NewTerraformStack(app, new("main"))
		provider.NewKubernetesProvider(stack, new("kubernetes"), nil)
		set.AddTo(stack)
		tf.AddRule(app, "registry", func(container *podspec.Container, report *tf.Report) {
			if *container.Image == "nginx" {
				report.Error("Image", "is not from our registry", "Mirror it.")
			}
		})
	})

	problems, _ := errors.AsType[tf.Problems](err)
	var places []string
	for _, problem := range problems {
		places = append(places, filepath.Base(problem.Source)+" "+problem.Field+" "+problem.Rule)
	}
	assert.ElementsMatch(t, []string{
		"app.yaml:16 (document 2) spec.containers[0].env[0].valueFrom.configMapKeyRef.key missing-key",
		"app.yaml:23 (document 3) spec.containers[0].name container-name",
		"app.yaml:24 (document 3) spec.containers[0].image registry",
	}, places)
}
