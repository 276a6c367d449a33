package cronjobv1_test

import (
	"fmt"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/cronjobv1"
	"github.com/kubesynth/kubesynth/kubernetes/jobspec"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
)

// A config is plain Go, and can be checked without a stack.
func Example() {
	config := &cronjobv1.CronJobV1Config{
		Metadata: &meta.Metadata{Name: new("nightly")},
		Spec: &cronjobv1.CronJobV1Spec{
			Schedule: new("0 3 * * *"),
			JobTemplate: &cronjobv1.CronJobV1SpecJobTemplate{
				Metadata: &meta.Metadata{},
				Spec: &jobspec.JobSpec{Template: &jobspec.PodTemplate{
					Metadata: &jobspec.PodMetadata{},
					Spec: &podspec.PodSpec{Container: []*podspec.Container{
						{Name: new("report"), Image: new("busybox:1.36"), Command: tf.List("date")},
					}},
				}},
			},
		},
	}
	fmt.Println(config.Validate())

	stack := cdktf.NewTerraformStack(cdktf.NewApp(nil), new("reports"))
	nightly := cronjobv1.NewCronJobV1(stack, new("nightly"), config)
	nightly.Spec().SetTimezone(new("Europe/Paris"))
	fmt.Println(*nightly.SpecInput().Schedule, *nightly.SpecInput().Timezone)
	// Output:
	// <nil>
	// 0 3 * * * Europe/Paris
}
