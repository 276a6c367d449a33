package podspec_test

import (
	"fmt"

	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
)

// One PodSpec fits a Pod, a Deployment, a StatefulSet, a DaemonSet, a Job and a CronJob.
func Example() {
	pod := &podspec.PodSpec{Container: []*podspec.Container{{
		Name:           new("web"),
		Image:          new("example.com/shop:1.8.2"),
		Port:           []*podspec.Port{{Name: new("http"), ContainerPort: new(8080.0)}},
		ReadinessProbe: &podspec.Probe{HttpGet: &podspec.HttpGet{Port: new("http"), Path: new("/healthz")}},
		Resources:      &podspec.Resources{Limits: tf.Map(map[string]string{"memory": "128Mi"})},
	}}}
	fmt.Println(pod.Validate())
	// Output: <nil>
}

// Terraform reads ${...} in every string, so text for a shell goes through tf.Literal.
func ExampleEnv() {
	greeting := &podspec.Env{Name: new("GREETING"), Value: tf.Literal("Hello, ${USER}")}
	fmt.Print(greeting.ToHcl())
	// Output:
	// name  = "GREETING"
	// value = "Hello, $${USER}"
}
