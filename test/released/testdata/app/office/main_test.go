package main

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	officev1 "example.com/app/office/gen/crds/office.example.com/v1"
	genmeta "example.com/app/office/gen/kubernetes/meta"
	"example.com/app/office/gen/kubernetes/serviceaccountv1"
	"example.com/app/office/gen/quota"
	"github.com/kubesynth/kubesynth/crd"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/policy"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/tftest"
)

func TestObjects(t *testing.T) {
	stack := tftest.SynthApp(t, declare).Stack(t, "office")
	stack.HasNoWarnings(t)
	objects := stack.Objects()
	objects.HasCount(t, "Printer", 2)
	objects.Has(t, `Printer["office/lobby"]`, map[string]any{"spec": map[string]any{"slots": 3}})
	objects.Has(t, `Deployment["office/spooler"]`, map[string]any{"apiVersion": "apps/v1"})
}

func TestAPolicyNamesTheFieldAndLineOfTheYAML(t *testing.T) {
	problem := tftest.SynthFails(t, "our-registry", func(app cdktf.App) {
		policy.AddRule(app, "our-registry", ourRegistry)
		declareOffice(app, "docker.io/spooler:1")
	})
	assert.Equal(t, "spec.template.spec.containers[0].image", problem.Field)
	assert.Contains(t, problem.Source, "objects.yaml:16")
	assert.Equal(t, "Mirror it.", problem.Remedy)
}

func TestAPolicySeesEveryKindInTheAPIsSpelling(t *testing.T) {
	seen := map[string]*policy.Object{}
	app := tftest.SynthApp(t, func(app cdktf.App) {
		policy.AddRule(declareOffice(app, "example.com/spooler:1"), "no-color", func(objects []*policy.Object, report *policy.Report) {
			for _, object := range objects {
				seen[object.Kind+" "+object.Namespace+"/"+object.Name] = object
				if mode, _ := object.Get("spec.mode").Text(); mode == "Color" {
					report.Warn(object.Get("spec.mode"), "is costly", "Print in gray.")
				}
			}
			tray := seen["Printer office/lobby"].Get("spec.trays").Items()[0]
			assert.True(t, tray.Get("sheets").IsUnknown())
			assert.True(t, seen["Printer office/basement"].Get("spec.trays").IsAbsent())
			pod, isWorkload := seen["Deployment office/spooler"].Pod()
			assert.True(t, isWorkload)
			account, whole := pod.Get("spec.serviceAccountName").Text()
			assert.Equal(t, "spooler", account)
			assert.True(t, whole)
			keys, _ := pod.Get("metadata.labels").Keys()
			assert.Equal(t, []string{"app"}, keys)
		})
	})
	assert.Contains(t, seen, "ServiceAccount office/spooler")
	app.Stack(t, "office").HasWarning(t, "no-color")
}

func TestWarningsFailUnlessTheObjectIsExternal(t *testing.T) {
	tftest.SynthApp(t, func(app cdktf.App) { declareOffice(app, "example.com/spooler:1") }).Stack(t, "office").HasWarning(t, "missing-object")
	tftest.SynthFails(t, "missing-object", func(app cdktf.App) {
		tf.FailOnWarnings(app)
		declareOffice(app, "example.com/spooler:1")
	})
}

func TestRulesCanBeTurnedOff(t *testing.T) {
	tftest.SynthFails(t, "pinned-image", func(app cdktf.App) { declareOffice(app, "spooler:latest") })
	tftest.SynthApp(t, func(app cdktf.App) {
		policy.AddRule(app, "our-registry", ourRegistry)
		tf.DisableRules(declareOffice(app, "spooler:latest"), "pinned-image", "our-registry", "missing-object")
	}).Stack(t, "office").HasNoWarnings(t)
}

func TestARuleOnAValueThatOnlyTerraformKnows(t *testing.T) {
	problem := tftest.SynthFails(t, "own-images", func(app cdktf.App) {
		stack := declareOffice(app, "docker.io/spooler:${var.tag}")
		cdktf.NewTerraformVariable(stack, new("tag"), &cdktf.TerraformVariableConfig{Type: new("string")})
		tf.AddRule(stack, "own-images", func(container *podspec.Container, report *tf.Report) {
			if prefix, whole := tf.KnownPrefix(container.Image); !whole && strings.HasPrefix(prefix, "docker.io/") {
				report.EvenIfUnknown().Error("Image", "is public", "Mirror it.")
			}
		})
	})
	assert.Equal(t, "is public", problem.Message)
}

func firstProblem(t *testing.T, err error) *tf.Problem {
	var problems tf.Problems
	require.ErrorAs(t, err, &problems)
	return problems[0]
}

func TestGeneratedPackagesValidate(t *testing.T) {
	printer := &officev1.PrinterConfig{Metadata: &crd.Metadata{Name: new("a")}, Spec: &officev1.PrinterSpec{Port: "ipp", Slots: new(0)}}
	problem := firstProblem(t, printer.Validate())
	assert.Equal(t, []string{"custom-value", "Spec.Slots"}, []string{problem.Rule, problem.Field})
	printer.Spec.Slots, printer.Spec.Trays = new(1), []*officev1.PrinterSpecTrays{{Paper: new("A4")}, {Paper: new("A3")}}
	assert.Equal(t, "custom-cel", firstProblem(t, printer.Validate()).Rule)

	module := &quota.QuotaConfig{Namespace: new("office"), Pages: &quota.QuotaPages{Daily: new(5.0)}}
	assert.Equal(t, "module-validation", firstProblem(t, module.Validate()).Rule)

	account := &serviceaccountv1.ServiceAccountV1Config{Metadata: &genmeta.Metadata{Name: new("Bad Name")}}
	problem = firstProblem(t, account.Validate())
	assert.Equal(t, []string{"name", "Metadata.Name"}, []string{problem.Rule, problem.Field})
}

func TestALoadedCustomResourceIsChecked(t *testing.T) {
	const printer = "apiVersion: office.example.com/v1\nkind: Printer\nmetadata: {name: a}\nspec: {port: 631, slot: 1}\n"
	set, err := manifest.Load(manifest.Options{CRDs: manifest.Join(manifest.Files("crds"))}, manifest.Reader("printer.yaml", strings.NewReader(printer)))
	require.NoError(t, err)
	problem := firstProblem(t, set.Objects[0].Config.Validate())
	assert.Equal(t, []string{"custom-field", "slots"}, []string{problem.Rule, problem.Suggestion})
}
