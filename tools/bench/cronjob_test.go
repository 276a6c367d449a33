package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/cronjobv1"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/volume"
)

// cronJob is the first CronJob of the synth rows, with its namespace's reference resolved.
func cronJob() *cronjobv1.CronJobV1Config {
	container := &podspec.Container{
		Name:    new("main"),
		Image:   new("busybox:1.36"),
		Command: tf.List("sh", "-c", "date"),
		Env: []*podspec.Env{
			{Name: new("A"), Value: new("1")},
			{Name: new("B"), Value: new("2")},
			{Name: new("C"), Value: new("3")},
		},
		Resources: &podspec.Resources{Limits: tf.Map(map[string]string{"cpu": "500m", "memory": "128Mi"})},
		VolumeMount: []*podspec.VolumeMount{
			{Name: new("conf"), MountPath: new("/etc/conf"), ReadOnly: new(true)},
			{Name: new("tmp"), MountPath: new("/tmp")},
		},
	}
	pod := &podspec.PodSpec{
		RestartPolicy: new("Never"),
		Container:     []*podspec.Container{container},
		Volume: []*volume.Volume{
			{Name: new("conf"), ConfigMap: &volume.ConfigMap{Name: new("conf"), DefaultMode: new("0440")}},
			{Name: new("tmp"), EmptyDir: &volume.EmptyDir{}},
		},
	}
	return &cronjobv1.CronJobV1Config{
		Metadata: &cronjobv1.CronJobV1Metadata{
			Name:      new("job-0"),
			Namespace: new("${kubernetes_namespace_v1.ns.metadata[0].name}"),
			Labels:    tf.Map(map[string]string{"app": "job-0", "tier": "batch"}),
		},
		Spec: &cronjobv1.CronJobV1Spec{
			Schedule:          new("*/5 * * * *"),
			ConcurrencyPolicy: new("Forbid"),
			JobTemplate: &cronjobv1.CronJobV1SpecJobTemplate{
				Metadata: &cronjobv1.CronJobV1SpecJobTemplateMetadata{},
				Spec: &cronjobv1.CronJobV1SpecJobTemplateSpec{
					BackoffLimit: new(2.0),
					Template: &cronjobv1.CronJobV1SpecJobTemplateSpecTemplate{
						Metadata: &cronjobv1.CronJobV1SpecJobTemplateSpecTemplateMetadata{},
						Spec:     pod,
					},
				},
			},
		},
	}
}

func BenchmarkValidateAndToTerraform(b *testing.B) {
	config := cronJob()
	// A reference is a token until synth.
	config.Metadata.Namespace = new("${TfToken[TOKEN.0]}")
	b.ReportAllocs()
	for b.Loop() {
		if err := config.Validate(); err != nil {
			b.Fatal(err)
		}
		config.ToTerraform()
	}
}

func TestTheGoBenchmarkMeasuresTheSynthRowsCronJob(t *testing.T) {
	program, err := os.ReadFile(testbed.Shared(t, "bench-program.go.txt"))
	require.NoError(t, err)
	testbed.Tool(t, "node")
	module := testbed.NewUserModule(t)
	module.Write("main.go", string(program))
	module.Go("run", ".", "1")
	resources, err := readResources(filepath.Join(module.Dir, "cdktf.out"))
	require.NoError(t, err)
	want, _ := resources["job-0"].(map[string]any)
	delete(want, "//")

	text, err := json.Marshal(cronJob().ToTerraform())
	require.NoError(t, err)
	var got map[string]any
	require.NoError(t, json.Unmarshal(text, &got))
	assert.Equal(t, want, got)
}
