package tf_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
	configmapdata "github.com/kubesynth/kubesynth/kubernetes/datakubernetesconfigmapv1"
	"github.com/kubesynth/kubesynth/kubernetes/manifest"
	"github.com/kubesynth/kubesynth/kubernetes/podv1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/volume"
)

const marker = "interrupted_synth"

// largeProgram has enough pods in "main" that their literal values bypass cdktf.
type largeProgram struct {
	*program
	pods []*podv1.PodV1
	// written is the file as cdktf left it.
	written string
}

func newLargeProgram(t *testing.T, config cdktf.AppConfig, newStack func(cdktf.App) cdktf.TerraformStack) *largeProgram {
	if config.Outdir == nil {
		config.Outdir = new(t.TempDir())
	}
	p := &largeProgram{program: &program{t: t, app: cdktf.NewApp(&config)}}
	p.app.Node().AddValidation(&hook{func() {
		content, _ := os.ReadFile(p.path("main"))
		p.written = string(content)
	}})
	image := newConfigMap(p.addStack("earlier"), "images", nil).Id()
	if newStack == nil {
		p.stack = p.addStack("main")
	} else {
		p.stack = newStack(p.app)
		provider.NewKubernetesProvider(p.stack, new("kubernetes"), nil)
	}
	configmapdata.NewDataKubernetesConfigMapV1(p.stack, new("read"),
		&configmapdata.DataKubernetesConfigMapV1Config{Metadata: &configmapdata.DataKubernetesConfigMapV1Metadata{Name: new("read")}})
	for i := range 20 {
		config := podConfig(container("literal"), &podspec.Container{Name: new("referring"), Image: image, Tty: tf.Null[*bool](), Args: tf.List("a")})
		config.Metadata.Name = new(fmt.Sprint("pod", i))
		config.Spec.Volume = []*volume.Volume{{Name: new("scratch"), EmptyDir: &volume.EmptyDir{}}}
		p.pods = append(p.pods, podv1.NewPodV1(p.stack, config.Metadata.Name, config))
	}
	return p
}

// hook makes a function a constructs.IValidation that finds nothing.
type hook struct{ run func() }

func (h *hook) Validate() *[]*string { h.run(); return &[]*string{} }

// producer makes a function a cdktf.IStringProducer.
type producer struct{ produce func() string }

func (p *producer) Produce(cdktf.IResolveContext) *string { return new(p.produce()) }

// assertSameFile compares a synth with one that skips validation, in which cdktf gets every value.
func assertSameFile(t *testing.T, bypassed bool, change func(*largeProgram)) {
	t.Helper()
	want := newLargeProgram(t, cdktf.AppConfig{SkipValidation: new(true)}, nil)
	change(want)
	want.app.Synth()

	got := newLargeProgram(t, cdktf.AppConfig{}, nil)
	change(got)
	got.app.Synth()
	assert.Equal(t, want.file("main"), got.file("main"))
	assert.Equal(t, bypassed, strings.Contains(got.written, marker))

	want.synth()
	got.synth()
	assert.Equal(t, want.file("main"), got.file("main"), "a second synth")
	assert.Equal(t, want.file("earlier"), got.file("earlier"))
}

func TestBypassingCdktfChangesNoByte(t *testing.T) {
	for name, c := range map[string]struct {
		bypassed bool
		change   func(*largeProgram)
	}{
		"plain":                {true, func(*largeProgram) {}},
		"a resource overrides": {true, func(p *largeProgram) { p.pods[3].AddOverride(new("spec.container.0.name"), "own") }},
		"a backend override":   {true, func(p *largeProgram) { p.stack.AddOverride(new("terraform.backend.local.path"), "own") }},
		"the stack overrides a resource": {false, func(p *largeProgram) {
			p.stack.AddOverride(new("resource.kubernetes_pod_v1.pod3.spec.container.0.name"), "own")
		}},
		"the stack overrides a data source": {false, func(p *largeProgram) {
			p.stack.AddOverride(new("data.kubernetes_config_map_v1.read.metadata.namespace"), "own")
		}},
		"meta-arguments and removal": {true, func(p *largeProgram) {
			p.stack.Node().TryRemoveChild(new("pod4"))
			p.pods[5].SetCount(2)
			p.pods[6].OverrideLogicalId(new("renamed"))
		}},
		"an aspect": {true, func(p *largeProgram) {
			cdktf.Aspects_Of(p.stack).Add(&aspect{func(node constructs.IConstruct) {
				if pod, ok := node.(*podv1.PodV1); ok {
					pod.Spec().SetHostname(new(*pod.Node().Id() + "-host"))
				}
			}})
		}},
		"a lazy value reads a resource": {true, func(p *largeProgram) {
			p.pods[2].Spec().SetHostname(cdktf.Lazy_StringValue(&producer{func() string {
				return encode(t, at(p.pods[9].ToTerraform(), "resource.kubernetes_pod_v1.pod9.metadata"))
			}}, nil))
		}},
		"a validation reads a resource": {false, func(p *largeProgram) {
			p.pods[9].Node().AddValidation(&hook{func() { assert.NotContains(t, encode(t, p.pods[9].ToTerraform()), marker) }})
		}},
		"a later stack":   {false, func(p *largeProgram) { p.addStack("later") }},
		"a stack within":  {false, func(p *largeProgram) { provider.NewKubernetesProvider(nestedStack(p.stack), new("kubernetes"), nil) }},
		"awkward content": {true, addRandomManifests},
	} {
		t.Run(name, func(t *testing.T) { assertSameFile(t, c.bypassed, c.change) })
	}
}

func nestedStack(scope constructs.Construct) cdktf.TerraformStack {
	return cdktf.NewTerraformStack(scope, new("nested"))
}

func addRandomManifests(p *largeProgram) {
	random := rand.New(rand.NewPCG(8, 8))
	pieces := []string{
		"a", "B", "1", "10", "9", "_", " ", "{}", "[]", ",", `"`, `\`, "/", "<&>", "\n", "\r\n", "\t", "\b\f", "\x00", "\x1f", "\x7f", "é", "\u2028", "\uffee", "😀",
		"1e5", "$${x}", "%%{x}", "toJSON", "constructor", `"%%{ ` + marker + ` 1 0 }`, *p.pods[0].Id(),
	}
	numbers := []float64{0, math.Copysign(0, -1), 1, -1.5, 1e-7, 0.000001, 1e20, 1e21, 1.5e300, 1 << 53, 0.1 + 0.2, 5e-324}
	text := func() string { return pieces[random.IntN(len(pieces))] + pieces[random.IntN(len(pieces))] }
	var value func(depth int) any
	value = func(depth int) any {
		object, array := map[string]any{}, []any{}
		switch kind := random.IntN(8); {
		case depth > 0 && kind < 3:
			for range random.IntN(4) {
				object[text()] = value(depth - 1)
			}
			return object
		case depth > 0 && kind < 5:
			for range random.IntN(4) {
				array = append(array, value(depth-1))
			}
			return array
		default:
			return []any{text(), text(), text(), numbers[random.IntN(len(numbers))], true, false, nil}[random.IntN(7)]
		}
	}
	for i := range 30 {
		content := map[string]any{"apiVersion": "example.com/v1", "kind": "Thing", "metadata": map[string]any{"name": "thing"}}
		for j := range 20 {
			content[fmt.Sprint("field", j)] = value(3)
		}
		tf.DisableRules(manifest.NewManifest(p.stack, new(fmt.Sprint("thing", i)), &manifest.ManifestConfig{Manifest: content}), "template-syntax")
	}
}

// readingStack looks at its own JSON, as a stack that rewrites it would.
type readingStack struct {
	cdktf.TerraformStack
	seen any
}

func (s *readingStack) ToTerraform() any {
	s.seen = s.TerraformStack.ToTerraform()
	return map[string]any{}
}

func TestProgramsNeverSeeMarkers(t *testing.T) {
	assertWhole := func(t *testing.T, text string) {
		t.Helper()
		assert.NotContains(t, text, marker)
		assert.Equal(t, 20, strings.Count(text, `"scratch"`))
	}
	t.Run("Testing", func(t *testing.T) {
		p := newLargeProgram(t, cdktf.AppConfig{}, nil)
		p.stack.PrepareStack()
		for range 2 {
			assertWhole(t, *cdktf.Testing_Synth(p.stack, new(true)))
			assertWhole(t, cdktf.Testing_SynthHcl(p.stack, new(true), nil).(string))
			p.app.Synth()
		}
		outdir := *cdktf.Testing_FullSynth(p.stack)
		defer os.RemoveAll(outdir)
		content, err := os.ReadFile(filepath.Join(outdir, "stacks", "main", "cdk.tf.json"))
		require.NoError(t, err)
		assertWhole(t, string(content))
	})
	t.Run("a stack's own ToTerraform", func(t *testing.T) {
		stack := &readingStack{}
		newLargeProgram(t, cdktf.AppConfig{}, func(app cdktf.App) cdktf.TerraformStack {
			cdktf.NewTerraformStack_Override(stack, app, new("main"))
			for i := range 10 { // Their callbacks bury the call of ToTerraform in the Go stack.
				cdktf.NewTerraformLocal(stack, new(fmt.Sprint("lazy", i)), cdktf.Lazy_StringValue(&producer{func() string { return "" }}, nil))
			}
			return stack
		}).app.Synth()
		assertWhole(t, encode(t, stack.seen))
	})
	t.Run("validated by an aspect, and not by synth", func(t *testing.T) {
		p := newLargeProgram(t, cdktf.AppConfig{SkipValidation: new(true)}, nil)
		cdktf.Aspects_Of(p.pods[0]).Add(&aspect{func(constructs.IConstruct) { p.stack.RunAllValidations() }})
		p.app.Synth()
		assertWhole(t, p.file("main"))
	})
	t.Run("after an error annotation", func(t *testing.T) {
		p := newLargeProgram(t, cdktf.AppConfig{}, nil)
		cdktf.Annotations_Of(p.stack).AddError(new("refused"))
		assert.Panics(t, p.app.Synth)
		assertWhole(t, *cdktf.Testing_Synth(p.stack, nil))
	})
	t.Run("after a failure half-way", func(t *testing.T) {
		p := newLargeProgram(t, cdktf.AppConfig{}, nil)
		cdktf.Aspects_Of(p.pods[10]).Add(&aspect{func(constructs.IConstruct) { p.pods[10].Spec().SetHostname(new("${TfToken[unknown.1]}")) }})
		assert.Panics(t, p.app.Synth)
		assert.NoFileExists(t, p.path("main"))
		p.stack.Node().TryRemoveChild(new("pod10"))
		assert.NotContains(t, *cdktf.Testing_Synth(p.stack, nil), marker)
	})
	t.Run("a later stack fails", func(t *testing.T) {
		for _, synth := range []func(cdktf.App){
			func(app cdktf.App) { assert.Panics(t, app.Synth) },
			func(app cdktf.App) { assert.ErrorContains(t, tf.Synth(app), "refused") },
		} {
			p := newLargeProgram(t, cdktf.AppConfig{}, nil)
			cdktf.Annotations_Of(cdktf.NewTerraformStack(p.app, new("later"))).AddError(new("refused"))
			synth(p.app)
			assertWhole(t, p.file("main"))
		}
	})
	t.Run("in a file named as HCL", func(t *testing.T) {
		p := newLargeProgram(t, cdktf.AppConfig{HclOutput: new(true)}, nil)
		p.app.Synth()
		content, err := os.ReadFile(strings.TrimSuffix(p.path("main"), ".json"))
		require.NoError(t, err)
		assertWhole(t, string(content))
	})
	t.Run("in another directory than Node.js", func(t *testing.T) {
		here, err := os.Getwd()
		require.NoError(t, err)
		outdir := t.TempDir()
		relative, err := filepath.Rel(here, outdir)
		require.NoError(t, err)
		p := newLargeProgram(t, cdktf.AppConfig{Outdir: &relative}, nil)
		elsewhere := filepath.Join(outdir, here)
		require.NoError(t, os.MkdirAll(elsewhere, 0o777))
		t.Chdir(elsewhere)
		p.app.Synth()
		t.Chdir(here)
		assertWhole(t, p.file("main"))
	})
}

func TestSynthBypassesCdktfInEveryStack(t *testing.T) {
	p := newLargeProgram(t, cdktf.AppConfig{}, nil)
	p.addStack("later")
	p.synth()
	assert.Contains(t, p.written, marker)
	assert.NotContains(t, p.file("main"), marker)
}

func TestTerraformRefusesAnInterruptedSynth(t *testing.T) {
	p := newLargeProgram(t, cdktf.AppConfig{}, nil)
	for _, pod := range p.pods {
		pod.PutSpec(podConfig(container("main")).Spec)
	}
	p.stack.Node().TryRemoveChild(new("read"))
	// A marker is a string, which only an attribute of dynamic type could take for a value.
	manifest.NewManifest(p.stack, new("thing"), &manifest.ManifestConfig{Manifest: map[string]any{
		"apiVersion": "example.com/v1", "kind": "Thing", "metadata": map[string]any{"name": "${terraform.workspace}"}, "spec": []any{1},
	}})
	p.synth()

	workspace := testbed.OpenWorkspace(t, testbed.Terraform, filepath.Dir(p.path("main")))
	workspace.Init()
	require.Empty(t, workspace.Diagnostics())

	testbed.WriteFile(t, p.path("main"), p.written)
	assert.Contains(t, encode(t, workspace.Diagnostics()), "Incorrect JSON value type")

	stack := parse(t, p.written)
	delete(at(stack, "resource").(map[string]any), "kubernetes_pod_v1")
	testbed.WriteFile(t, p.path("main"), encode(t, stack))
	assert.Contains(t, encode(t, workspace.Diagnostics()), "Invalid template control keyword")
}
