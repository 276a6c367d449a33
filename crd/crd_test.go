package crd_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/crd"
	oddv1 "github.com/kubesynth/kubesynth/crd/internal/odd.example.com/v1"
	"github.com/kubesynth/kubesynth/internal/cli/generate"
	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	untyped "github.com/kubesynth/kubesynth/kubernetes/manifest"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/tftest"
)

//go:generate go run ../cmd/kubesynth generate crd testdata --out internal

func TestTheGeneratedCodeIsUpToDate(t *testing.T) {
	assert.NoError(t, generate.Check(t.Context(), os.Stdout, io.Discard, generate.CRDs{Paths: []string{"testdata"}, Out: "internal"}))
}

func newStack(app cdktf.App, id string) cdktf.TerraformStack {
	stack := cdktf.NewTerraformStack(app, &id)
	provider.NewKubernetesProvider(stack, new("kubernetes"), &provider.KubernetesProviderConfig{})
	return stack
}

func gadget(name string, spec *oddv1.GadgetSpec) *oddv1.GadgetConfig {
	return &oddv1.GadgetConfig{Metadata: &crd.Metadata{Name: &name}, Spec: spec}
}

func problemsOf(t *testing.T, err error) (lines []string) {
	t.Helper()
	problems, ok := errors.AsType[tf.Problems](err)
	require.True(t, ok, "%v", err)
	for _, problem := range problems {
		lines = append(lines, problem.Field+" "+problem.Rule)
	}
	return lines
}

func TestAConfigIsAManifest(t *testing.T) {
	config := gadget("a", &oddv1.GadgetSpec{Port: 80, Size: new(2)})
	config.WaitAttribute, config.Wait = new(true), &crd.Wait{Condition: []*crd.WaitCondition{{Type: new("Ready"), Status: new("True")}}}
	same := &untyped.ManifestConfig{Wait: config.Wait, Manifest: map[string]any{
		"apiVersion": "odd.example.com/v1", "kind": "Gadget", "metadata": map[string]any{"name": "a", "namespace": "default"},
		"wait": true, "spec": map[string]any{"port": 80, "size": 2},
	}}
	assert.Equal(t, same.ToTerraform(), config.ToTerraform())
	assert.Equal(t, same.ToHcl(), config.ToHcl())
	assert.NoError(t, config.Validate())
}

func TestAFieldBesideDeclaredOnesIsWrittenButTheProviderCannotSendIt(t *testing.T) {
	spec := &oddv1.MixSpec{Declared: new("a"), AdditionalProperties: map[string]any{"other": 1}}
	assert.Equal(t, map[string]any{"declared": "a", "other": 1.0}, spec.ToTerraform())
	config := &oddv1.MixConfig{Metadata: &crd.ClusterMetadata{Name: new("a")}, Spec: spec}
	assert.Equal(t, []string{`Spec.AdditionalProperties["other"] custom-provider`}, problemsOf(t, config.Validate()))
}

func TestFindingsNameGoFields(t *testing.T) {
	for want, config := range map[string]*oddv1.GadgetConfig{
		"Spec.Size custom-value":           gadget("a", &oddv1.GadgetSpec{Size: new(0)}),
		"Spec custom-cel":                  gadget("a", &oddv1.GadgetSpec{Size: new(11)}),
		"Spec.Port custom-value":           gadget("a", &oddv1.GadgetSpec{Port: true}),
		"Spec.Match custom-value":          gadget("a", &oddv1.GadgetSpec{Match: new("KEEP"), Size: tf.Expr[*int]("${1 + 10}")}),
		`Spec.Memory["heap"] custom-value`: gadget("a", &oddv1.GadgetSpec{Memory: &map[string]crd.Quantity{"heap": "1GB"}}),
		"Spec.Mirrors[0].Host required":    gadget("a", &oddv1.GadgetSpec{Mirrors: []*oddv1.GadgetSpecMirrors{{}}}),
		"Metadata required":                {},
		"Metadata.Name required":           {Metadata: &crd.Metadata{}},
		"Metadata.Name custom-metadata":    gadget("A", nil),
		`Metadata.Labels["a"] labels`:      {Metadata: &crd.Metadata{Name: new("a"), Labels: &map[string]*string{"a": new("b c")}}},
		"Spec.DashXmx template-syntax":     gadget("a", &oddv1.GadgetSpec{DashXmx: new("${")}),
	} {
		assert.Equal(t, []string{want}, problemsOf(t, config.Validate()))
	}
}

func TestASynthNamesTheLineAndSeesThroughReferencesAndOverrides(t *testing.T) {
	problem := tftest.SynthFails(t, "custom-cel", func(app cdktf.App) {
		stack := newStack(app, "app")
		first := oddv1.NewGadget(stack, new("first"), gadget("first", &oddv1.GadgetSpec{Size: new(5)}))
		second := oddv1.NewGadget(stack, new("second"), gadget("second", &oddv1.GadgetSpec{Size: tf.Expr[*int](first.Spec().Size())}))
		second.AddOverride(new("manifest.spec.limit"), 4)
	})
	assert.Contains(t, problem.Error(), "crd_test.go:")
	assert.Contains(t, problem.Error(), "app/second: Spec ")

	tftest.Synth(t, func(app cdktf.App) {
		stack := newStack(app, "app")
		tf.DisableRules(stack, "custom-value")
		oddv1.NewGadget(stack, new("small"), gadget("small", &oddv1.GadgetSpec{Size: new(0)}))
	}).HasNoWarnings(t)
}

func TestRulesBetweenObjectsSeeIt(t *testing.T) {
	problem := tftest.SynthFails(t, "declared-twice", func(app cdktf.App) {
		stack := newStack(app, "app")
		oddv1.NewGadget(stack, new("first"), gadget("same", nil))
		oddv1.NewGadget(stack, new("second"), gadget("same", nil))
	})
	assert.Equal(t, "Metadata.Name", problem.Field)
}

func TestAddRuleSeesConfigsAndBlocks(t *testing.T) {
	var seen []string
	stack := tftest.Synth(t, func(app cdktf.App) {
		stack := newStack(app, "app")
		tf.AddRule(stack, "small", func(config *oddv1.GadgetConfig, report *tf.Report) {
			seen = append(seen, report.Kind())
			if size, known := tf.Known(config.Spec.Size); known && size > 1 {
				report.Warn("Spec.Size", "is large", "Make it 1.")
			}
		})
		tf.AddRule(stack, "hosts", func(place *oddv1.GadgetSpecSource, report *tf.Report) {
			seen = append(seen, report.Path()+" "+*place.Host)
		})
		settings := configmapv1.NewConfigMapV1(stack, new("settings"), &configmapv1.ConfigMapV1Config{Metadata: &meta.Metadata{Name: new("b")}})
		oddv1.NewGadget(stack, new("a"), gadget("a", &oddv1.GadgetSpec{
			Size: new(2), Source: &oddv1.GadgetSpecSource{Host: new("a")}, Mirrors: []*oddv1.GadgetSpecMirrors{{Host: settings.Metadata().Name()}},
		}))
	})
	assert.Equal(t, []string{"Gadget", "Spec.Mirrors[0] b", "Spec.Source a"}, seen)
	stack.HasWarning(t, "Spec.Size 2 is large")
}

func TestSettersStableAddressesAndTftest(t *testing.T) {
	stack := tftest.Synth(t, func(app cdktf.App) {
		kube.StableAddresses(app)
		stack := newStack(app, "app")
		config := gadget("a", nil)
		config.Metadata.Namespace = new("shop")
		a := oddv1.NewGadget(stack, new("first"), config)
		a.Spec().Source().SetHost(new("here"))
		a.Spec().SetPort("http")
		a.Spec().SetSize(new(3))
		a.Spec().ResetSize()
		assert.Equal(t, &oddv1.GadgetSpec{Port: "http", Source: &oddv1.GadgetSpecSource{Host: new("here")}}, a.SpecInput())
		oddv1.NewGadgetConfig(stack, new("second"), &oddv1.GadgetConfigConfig{Metadata: &crd.ClusterMetadata{Name: a.Metadata().Name()}})
	})
	stack.Has(t, "kubernetes_manifest", gadget("a", &oddv1.GadgetSpec{Port: "http"}))
	stack.Lacks(t, "kubernetes_manifest", gadget("a", &oddv1.GadgetSpec{Port: 80}))
	stack.LacksValue(t, "kubernetes_manifest.gadget_shop_a__345d5abd.manifest.spec.size")
	stack.Objects().HasValue(t, `Gadget["shop/a"].spec.source.host`, "here")
	stack.Objects().HasCount(t, `GadgetConfig["a"]`, 1)
}

func TestADefinitionInTheSameStackGetsAWarning(t *testing.T) {
	stack := tftest.Synth(t, func(app cdktf.App) {
		stack := newStack(app, "app")
		definitions(t).AddTo(stack)
		oddv1.NewGadget(stack, new("a"), gadget("a", nil))
	})
	stack.HasWarning(t, "with AddDefinitionsTo of package manifest")
}

func TestAddDefinitionsToLeavesTheOtherObjects(t *testing.T) {
	app := tftest.SynthApp(t, func(app cdktf.App) {
		set := definitions(t, manifest.Reader("a.yaml", strings.NewReader("{apiVersion: odd.example.com/v1, kind: Gadget, metadata: {name: a}}")))
		stack := newStack(app, "app")
		assert.Len(t, set.AddDefinitionsTo(newStack(app, "definitions"), stack), 3)
		assert.Len(t, set.AddTo(stack), 1)
	})
	app.Stack(t, "app").HasNoWarnings(t)
	app.Stack(t, "definitions").Has(t, "kubernetes_manifest", map[string]any{"wait": map[string]any{"condition": []any{map[string]any{"type": "Established"}}}})
}

func definitions(t *testing.T, more ...manifest.Source) *manifest.Set {
	t.Helper()
	set, err := manifest.Load(manifest.Options{}, append(more, manifest.Files(filepath.Join("testdata", "awkward.yaml")))...)
	require.NoError(t, err)
	return set
}
