package main

import (
	"encoding/json"
	"os"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/kube"
	untyped "github.com/kubesynth/kubesynth/kubernetes/manifest"
	"github.com/kubesynth/kubesynth/manifest"
)

// chart installs $CHART with the values in $VALUES. The step is "none" for no chart, and "objects" for manifest.Helm.
func chart(app cdktf.App) {
	stack := kube.NewStack(app, "main")
	ns := stack.ExistingNamespace(name, kube.AsIs)
	ns.ConfigMap("beside", map[string]string{"a": "b"})
	c := manifest.Chart{Ref: os.Getenv("CHART"), Release: "shop", Namespace: name, Flags: strings.Fields(os.Getenv("FLAGS")), Values: map[string]any{}}
	_ = json.Unmarshal([]byte(os.Getenv("VALUES")), &c.Values)
	if os.Getenv("TF_VAR_token") != "" {
		c.Values["token"] = stack.SensitiveVariable("token")
	}
	for address := range strings.FieldsSeq(os.Getenv("MAY_GO")) {
		kube.AllowDataLoss(stack, address)
	}
	if os.Getenv("SKIP_WAITS") != "" {
		stack.SkipWaits()
	}
	switch step {
	case "none":
	case "objects":
		set, err := manifest.Load(manifest.Options{Wait: true}, manifest.Helm(c))
		if err != nil {
			panic(err)
		}
		set.AddTo(stack)
	default:
		release := manifest.NewRelease(stack, c) // release
		if kind := os.Getenv("FOLLOWER"); kind != "" {
			untyped.NewManifest(stack, new("second"), &untyped.ManifestConfig{
				Manifest:  map[string]any{"apiVersion": "shop.example.com/v1", "kind": kind, "metadata": map[string]any{"name": "second", "namespace": name}, "spec": map[string]any{"count": 2}},
				DependsOn: &[]cdktf.ITerraformDependable{release.Resource()},
			})
		}
	}
}
