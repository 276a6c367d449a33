// Varied synthesizes N CronJobs that all differ and refer to each other. Apart from its imports it
// also compiles against the official bindings.
//
//	varied N linked      nothing more
//	varied N aspect      an aspect sets a field on each
//	varied N overrides   in ten stacks, with an override on each CronJob and on each stack
package main

import (
	"fmt"
	"os"
	"strconv"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	c "github.com/kubesynth/kubesynth/cronjobv1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
)

func main() {
	defer jsii.Close()
	count, _ := strconv.Atoi(os.Args[1])
	mode, stacks := os.Args[2], 1
	if mode == "overrides" {
		stacks = 10
	}
	app := cdktf.NewApp(nil)
	for s := range stacks {
		stack := cdktf.NewTerraformStack(app, new(fmt.Sprint("s", s)))
		provider.NewKubernetesProvider(stack, new("kubernetes"), &provider.KubernetesProviderConfig{})
		previous := new("none")
		for i := s; i < count; i += stacks {
			job := c.NewCronJobV1(stack, new(fmt.Sprint("job-", i)), config(i, previous))
			previous = job.Metadata().Uid()
			if mode == "overrides" {
				job.AddOverride(new("metadata.labels.number"), strconv.Itoa(i))
			}
		}
		switch mode {
		case "aspect":
			cdktf.Aspects_Of(stack).Add(&suspension{})
		case "overrides":
			stack.AddOverride(new(fmt.Sprintf("resource.kubernetes_cron_job_v1.job-%d.spec.suspend", s)), true)
		}
	}
	app.Synth()
}

type suspension struct{}

func (*suspension) Visit(node constructs.IConstruct) {
	if job, ok := madeBy(c.NewCronJobV1, node); ok {
		job.Spec().SetSuspend(new(true))
	}
}

// madeBy asserts the type that a constructor returns: an interface in the official bindings, and a pointer in ours.
func madeBy[T any](_ func(constructs.Construct, *string, *c.CronJobV1Config) T, node constructs.IConstruct) (T, bool) {
	made, ok := node.(T)
	return made, ok
}

type (
	container = c.CronJobV1SpecJobTemplateSpecTemplateSpecContainer
	env       = c.CronJobV1SpecJobTemplateSpecTemplateSpecContainerEnv
	mount     = c.CronJobV1SpecJobTemplateSpecTemplateSpecContainerVolumeMount
	volume    = c.CronJobV1SpecJobTemplateSpecTemplateSpecVolume
)

func config(i int, previous *string) *c.CronJobV1Config {
	numbered := func(format string) *string { return new(fmt.Sprintf(format, i)) }
	pod := &c.CronJobV1SpecJobTemplateSpecTemplateSpec{
		RestartPolicy: new("Never"),
		Container: []*container{{
			Name: numbered("main-%d"), Image: numbered("example.com/job:1.%d"), Command: &[]*string{new("sh"), new("-c"), numbered("run %d")},
			Env: []*env{{Name: numbered("A%d"), Value: numbered("%d")}, {Name: new("B"), Value: numbered("b%d")}, {Name: new("PREVIOUS"), Value: previous}},
			Resources: &c.CronJobV1SpecJobTemplateSpecTemplateSpecContainerResources{
				Limits: &map[string]*string{"cpu": numbered("1%dm"), "memory": numbered("1%dMi")},
			},
			VolumeMount: []*mount{{Name: new("conf"), MountPath: numbered("/etc/%d"), ReadOnly: new(true)}, {Name: numbered("tmp-%d"), MountPath: new("/tmp")}},
		}},
		Volume: []*volume{
			{Name: new("conf"), ConfigMap: &c.CronJobV1SpecJobTemplateSpecTemplateSpecVolumeConfigMap{Name: numbered("conf-%d"), DefaultMode: new("0440")}},
			{Name: numbered("tmp-%d"), EmptyDir: &c.CronJobV1SpecJobTemplateSpecTemplateSpecVolumeEmptyDir{}},
		},
	}
	return &c.CronJobV1Config{
		Metadata: &c.CronJobV1Metadata{Name: numbered("job-%d"), Labels: &map[string]*string{"app": numbered("job-%d"), "tier": new("batch")}},
		Spec: &c.CronJobV1Spec{
			Schedule: new(fmt.Sprintf("%d %d * * *", i%60, i/60%24)), ConcurrencyPolicy: new("Forbid"),
			JobTemplate: &c.CronJobV1SpecJobTemplate{
				Metadata: &c.CronJobV1SpecJobTemplateMetadata{},
				Spec: &c.CronJobV1SpecJobTemplateSpec{
					BackoffLimit: new(float64(i%5 + 1)),
					Template:     &c.CronJobV1SpecJobTemplateSpecTemplate{Metadata: &c.CronJobV1SpecJobTemplateSpecTemplateMetadata{}, Spec: pod},
				},
			},
		},
	}
}
