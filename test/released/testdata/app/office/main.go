// This program uses generated packages, its own rules and YAML as the docs of 6874d0a show them.
package main

import (
	"embed"
	"log"
	"os"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	officev1 "example.com/app/office/gen/crds/office.example.com/v1"
	genmeta "example.com/app/office/gen/kubernetes/meta"
	"example.com/app/office/gen/kubernetes/serviceaccountv1"
	"example.com/app/office/gen/quota"
	"example.com/app/office/gen/random/integer"
	random "example.com/app/office/gen/random/provider"
	"github.com/kubesynth/kubesynth/crd"
	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/kubernetes/deploymentv1"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/namespacev1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/policy"
	"github.com/kubesynth/kubesynth/tf"
)

//go:embed crds
var crds embed.FS

//go:embed objects.yaml
var objects embed.FS

func main() { tf.Main(declare) }

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func newStack(app cdktf.App, id string) cdktf.TerraformStack {
	stack := cdktf.NewTerraformStack(app, &id)
	provider.NewKubernetesProvider(stack, new("kubernetes"), &provider.KubernetesProviderConfig{})
	kube.StableAddresses(stack)
	return stack
}

func ourRegistry(objects []*policy.Object, report *policy.Report) {
	for _, object := range objects {
		for _, container := range object.Containers() {
			if image, _ := container.Get("image").Text(); !strings.HasPrefix(image, "example.com/") {
				report.Error(container.Get("image"), "is not from our registry", "Mirror it.")
			}
		}
	}
}

func pinnedImage(container *podspec.Container, report *tf.Report) {
	if image, known := tf.Known(container.Image); known && strings.HasSuffix(image, ":latest") {
		report.Error("Image", "can change under you", "Name a version or a digest.")
	}
}

func declare(app cdktf.App) {
	tf.FailOnWarnings(app)
	policy.AddRule(app, "our-registry", ourRegistry)
	policy.External(app, "ConfigMap", "office", "spoolr")
	declareOffice(app, "example.com/spooler:2")
}

func declareOffice(app cdktf.App, image string) cdktf.TerraformStack {
	stack := newStack(app, "office")
	must(manifest.Load(manifest.Options{}, manifest.FS(crds))).AddDefinitionsTo(newStack(app, "kinds"), stack)
	random.NewRandomProvider(stack, new("random"), nil)
	tf.AddRule(stack, "pinned-image", pinnedImage)

	namespace := namespacev1.NewNamespaceV1(stack, new("office"), &namespacev1.NamespaceV1Config{
		Metadata: &meta.ClusterMetadata{Name: new("office")},
	}).Metadata().Name()
	account := serviceaccountv1.NewServiceAccountV1(stack, new("account"), &serviceaccountv1.ServiceAccountV1Config{
		Metadata: &genmeta.Metadata{Name: new("spooler"), Namespace: namespace},
	})
	sheets := integer.NewInteger(stack, new("sheets"), &integer.IntegerConfig{Min: new(100.0), Max: new(500.0)})
	pages := quota.NewQuota(stack, new("quota"), &quota.QuotaConfig{Namespace: namespace, Pages: &quota.QuotaPages{Daily: sheets.Result()}})

	printer := officev1.NewPrinter(stack, new("lobby"), &officev1.PrinterConfig{
		Metadata: &crd.Metadata{Name: new("lobby"), Namespace: namespace},
		Spec: &officev1.PrinterSpec{
			Port:    631,
			Mode:    new(officev1.PrinterSpecModeColor),
			Duplex:  new(true),
			Options: &map[string]*string{"quota": pages.NameOutput().AsString()},
			Trays:   []*officev1.PrinterSpecTrays{{Paper: new("A4"), Sheets: tf.Expr[*int](sheets.Result())}},
		},
	})
	printer.AddOverride(new("manifest.spec.slots"), 3)
	cdktf.NewTerraformOutput(stack, new("slots"), &cdktf.TerraformOutputConfig{Value: printer.Spec().Slots()})

	set := must(manifest.Load(manifest.Options{Namespace: *namespace, CRDs: manifest.FS(crds)}, manifest.FS(objects)))
	set.PrintNotices(os.Stderr)
	pod := must(manifest.Lookup[deploymentv1.DeploymentV1Config](set, "Deployment", "spooler")).Spec.Template.Spec
	pod.ServiceAccountName = account.Metadata().Name()
	pod.Container[0].Image = &image
	set.AddTo(stack)
	return stack
}
