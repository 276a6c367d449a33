// This program has rules of its own, and settings that its environment chooses.
package main

import (
	"os"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/policy"
	"github.com/kubesynth/kubesynth/tf"
)

func main() { tf.Main(declare) }

func declare(app cdktf.App) {
	tf.AddRule(app, "pinned-image", func(container *podspec.Container, report *tf.Report) {
		if image, known := tf.Known(container.Image); known && strings.HasSuffix(image, ":latest") {
			report.Error("Image", "is not pinned", "Name a version.")
		}
	})
	policy.AddRule(app, "named-team", func(objects []*policy.Object, report *policy.Report) {
		for _, o := range objects {
			team := o.Get("metadata.labels.team")
			if name, _ := team.Text(); name == "nobody" {
				report.Error(team, "is not a team", "Name one.")
			}
		}
	})
	if rules := os.Getenv("DISABLE"); rules != "" {
		tf.DisableRules(app, strings.Fields(rules)...)
	}
	if os.Getenv("STRICT") != "" {
		tf.FailOnWarnings(app)
	}

	stack := kube.NewStack(app, "shop")
	stack.SkipWaits()
	variable := func(name, fallback string) string {
		return *cdktf.NewTerraformVariable(stack, &name, &cdktf.TerraformVariableConfig{Type: new("string"), Default: fallback}).StringValue()
	}
	ns := stack.ExistingNamespace("default", kube.AsIs)
	web := ns.Deployment("pinned", kube.Container{Image: "nginx:" + variable("tag", "1.27")})
	web.Label("team", variable("team", "shop"))
	ns.ConfigMap(variable("settings", "first"), map[string]string{"a": "b"})
}
