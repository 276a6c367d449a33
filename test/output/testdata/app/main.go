// This program has two stacks with a Secret each. Its environment chooses the rest.
package main

import (
	"cmp"
	"fmt"
	"os"
	"time"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/kubernetes/secretv1"
	"github.com/kubesynth/kubesynth/policy"
	"github.com/kubesynth/kubesynth/tf"
)

func main() {
	if os.Getenv("BARE") == "" {
		tf.Main(declare)
		return
	}
	defer jsii.Close()
	app := cdktf.NewApp(nil)
	declare(app)
	app.Synth()
}

func declare(app cdktf.App) {
	version := os.Getenv("VERSION")
	policy.AddRule(app, "known-version", func(objects []*policy.Object, report *policy.Report) {
		if version == "refused" {
			report.Error(objects[0].Get("metadata.name"), "has a version that is refused", "")
		}
	})
	for _, id := range []string{"first", "second"} {
		stack := cdktf.NewTerraformStack(app, &id)
		provider.NewKubernetesProvider(stack, new("kubernetes"), nil)
		if folder := os.Getenv("STATES"); folder != "" {
			cdktf.NewLocalBackend(stack, &cdktf.LocalBackendConfig{Path: new(folder + "/" + id)})
		}
		secret := secretv1.NewSecretV1(stack, new("secret"), &secretv1.SecretV1Config{
			Metadata: &meta.Metadata{Name: new(cmp.Or(os.Getenv("NAME"), "app") + "-" + id), Labels: tf.Map(map[string]string{"version": version})},
			Data:     tf.Map(map[string]string{"password": "hunter2"}),
		})
		cdktf.Annotations_Of(secret).AddInfo(new("version " + version))
		if version == "annotated" {
			cdktf.Annotations_Of(secret).AddError(new("has an error annotation"))
		}
		if version == "stuck" && id == "second" {
			secret.Node().AddValidation(&stuck{})
		}
	}
}

// stuck holds a synth up once it has staged the first stack.
type stuck struct{ _ int }

func (*stuck) Validate() *[]*string {
	fmt.Println("stuck")
	time.Sleep(time.Hour)
	return nil
}
