package tf_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	"github.com/kubesynth/kubesynth/kubernetes/manifest"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/podv1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
)

// producer makes a function a cdktf.IStringProducer.
type producer struct{ produce func() string }

func (p *producer) Produce(cdktf.IResolveContext) *string { return new(p.produce()) }

func TestEveryReaderSeesTheLatestAttributes(t *testing.T) {
	const count = 300 // more than one batch
	p := newProgram(t)
	elsewhere := newConfigMap(p.addStack("other"), "elsewhere", nil)
	var all []*configmapv1.ConfigMapV1
	for i := range count {
		all = append(all, newConfigMap(p.stack, fmt.Sprint("map", i), &map[string]*string{"padding": new(strings.Repeat("x\n", 200)), "id": elsewhere.Id()}))
	}
	immutable := func(resource *configmapv1.ConfigMapV1) any {
		return at(resource.ToTerraform(), "resource.kubernetes_config_map_v1."+*resource.FriendlyUniqueId()+".immutable")
	}
	for _, value := range []bool{true, false} {
		all[7].SetImmutable(&value)
		assert.Equal(t, value, immutable(all[7]))
	}
	all[0].SetId(cdktf.Lazy_StringValue(&producer{func() string { return fmt.Sprint(immutable(all[count-1])) }}, nil))
	cdktf.Aspects_Of(p.stack).Add(&aspect{func(node constructs.IConstruct) {
		if visited, ok := node.(*configmapv1.ConfigMapV1); ok {
			visited.SetImmutable(new(true))
		}
	}})

	assert.Equal(t, "true", at(p.synth(), "resource.kubernetes_config_map_v1.map0.id"))
	first := p.file("main")
	assert.Equal(t, count, strings.Count(first, `"immutable": true`))
	assert.Equal(t, count, strings.Count(first, "outputs.cross-stack-output-kubernetes_config_map_v1elsewhereid"))
	p.app.Synth()
	assert.Equal(t, first, p.file("main"))
	assert.Equal(t, count, strings.Count(*cdktf.Testing_Synth(p.stack, new(true)), `"immutable": true`))
}

// Synth keeps literal values from cdktf's resolver, and writes the file itself. cdktf's own synthesizer does neither.
func TestSynthWritesTheBytesThatCdktfWould(t *testing.T) {
	for name, change := range map[string]func(*program, []*podv1.PodV1){
		"plain": func(*program, []*podv1.PodV1) {},
		"awkward content": func(p *program, pods []*podv1.PodV1) {
			addRandomManifests(p, *pods[0].Id(), pods[0].Metadata().Generation())
		},
		"a resource overrides": func(_ *program, pods []*podv1.PodV1) { pods[1].AddOverride(new("spec.container.0.name"), "own") },
		"the stack overrides": func(p *program, _ []*podv1.PodV1) {
			p.stack.AddOverride(new("resource.kubernetes_pod_v1.pod1.spec.container.0.name"), "own")
			p.stack.AddOverride(new("resource.kubernetes_pod_v1.pod2.spec.container"), []any{map[string]any{"name": "more", "image": "busybox"}})
			p.stack.AddOverride(new("terraform.backend.local.path"), "own")
		},
		"two resources share a logical id": func(_ *program, pods []*podv1.PodV1) { pods[1].OverrideLogicalId(new("pod2")) },
		"meta-arguments, moves and removal": func(p *program, pods []*podv1.PodV1) {
			p.stack.Node().TryRemoveChild(new("pod0"))
			pods[1].SetForEach(cdktf.TerraformIterator_FromList(tf.List("a")))
			pods[2].MoveToId(new("kubernetes_pod_v1.pod1"))
		},
		"a lazy value reads a resource": func(p *program, pods []*podv1.PodV1) {
			read := &producer{func() string {
				return encode(p.t, at(pods[1].ToTerraform(), "resource.kubernetes_pod_v1.pod1.spec.container.0"))
			}}
			pods[0].Spec().SetHostname(cdktf.Lazy_StringValue(read, nil))
		},
		"a stack within": func(p *program, _ []*podv1.PodV1) {
			provider.NewKubernetesProvider(cdktf.NewTerraformStack(p.stack, new("nested")), new("kubernetes"), nil)
		},
	} {
		t.Run(name, func(t *testing.T) {
			var files [2][]string
			for i := range files {
				p := newProgram(t)
				p.stack = cdktf.NewTerraformStack(p.app, new("compared"))
				if i == 1 { // Behind a synthesizer of the program's own, cdktf's stays in place.
					p.stack.SetSynthesizer(&wrapping{inner: p.stack.Synthesizer()})
				}
				cdktf.NewLocalBackend(p.stack, &cdktf.LocalBackendConfig{Path: new("state")})
				provider.NewKubernetesProvider(p.stack, new("kubernetes"), nil)
				other := newConfigMap(p.addStack("other"), "images", nil)
				var pods []*podv1.PodV1
				for j := range 3 {
					config := podConfig(container("literal"), &podspec.Container{Name: new("referring"), Image: other.Id(), Tty: tf.Null[*bool]()})
					config.Metadata = &meta.Metadata{Name: new(fmt.Sprint("pod", j)), Labels: other.Data()}
					pods = append(pods, podv1.NewPodV1(p.stack, config.Metadata.Name, config))
				}
				change(p, pods)
				p.app.Synth()
				files[i] = []string{p.file("compared"), p.file("other")}
			}
			assert.Equal(t, files[1], files[0])
		})
	}
}

func addRandomManifests(p *program, token string, numberToken *float64) {
	random := rand.New(rand.NewPCG(8, 8))
	pieces := []string{
		"a", "B", "1", "10", "9", "_", " ", "{}", "{0", "[]", ",", `"`, `\`, "/", "<&>", "\n", "\r\n", "\t", "\b\f", "\x00", "\x7f", "é", "\u2028", "\uffee", "😀",
		"1e5", "$${x}", "%%{x}", "", "toJSON", "constructor", "resolve", "values 0", token,
	}
	numbers := []float64{0, math.Copysign(0, -1), 1, -1.5, 1e-7, 0.000001, 1e20, 1e21, 1.5e300, 1 << 53, 0.1 + 0.2, 5e-324, *numberToken}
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
	for i := range 40 {
		content := map[string]any{"apiVersion": "example.com/v1", "kind": "Thing", "metadata": map[string]any{"name": fmt.Sprint("thing", i)}}
		for j := range 20 {
			content[fmt.Sprint("field", j)] = value(3)
		}
		tf.DisableRules(manifest.NewManifest(p.stack, new(fmt.Sprint("thing", i)), &manifest.ManifestConfig{Manifest: content}), "template-syntax", "template-reference", "manifest-result")
	}
}

// rewritingStack overrides ToTerraform, as programs do to change the whole file.
type rewritingStack struct{ cdktf.TerraformStack }

func (s *rewritingStack) ToTerraform() any {
	return map[string]any{"locals": map[string]any{"name": at(s.TerraformStack.ToTerraform(), "resource.kubernetes_config_map_v1.settings.metadata.name")}}
}

func TestAStackMayRewriteItsJSON(t *testing.T) {
	p := &program{t: t, app: cdktf.NewApp(&cdktf.AppConfig{Outdir: new(t.TempDir())})}
	stack := &rewritingStack{}
	cdktf.NewTerraformStack_Override(stack, p.app, new("main"))
	provider.NewKubernetesProvider(stack, new("kubernetes"), nil)
	newConfigMap(stack, "settings", nil)
	assert.JSONEq(t, `{"locals": {"name": "settings"}}`, encode(t, p.synth()))
}

func TestKeysOfJsiiAreData(t *testing.T) {
	p := newProgram(t)
	spec := map[string]any{"$jsii.byref": "Object@1", "nested": map[string]any{"$jsii.map": map[string]any{"a": "b"}}, "text": "\u2028<&>\x00😀"}
	manifest.NewManifest(p.stack, new("thing"), &manifest.ManifestConfig{Manifest: map[string]any{
		"apiVersion": "example.com/v1", "kind": "Thing", "metadata": map[string]any{"name": "thing"}, "spec": spec,
	}})
	assert.Equal(t, spec, at(p.synth(), "resource.kubernetes_manifest.thing.manifest.spec"))
}

func TestAFullDiskLeavesTheOldFilesWhole(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("this system has no /dev/full")
	}
	for _, staged := range []string{"stacks/main/cdk.tf.json", "manifest.json"} {
		p := newProgram(t)
		settings := newConfigMap(p.stack, "settings", nil)
		p.synth()
		before := filesIn(t, *p.app.Outdir())

		settings.SetImmutable(new(true))
		fill := sync.OnceFunc(func() {
			folders, _ := filepath.Glob(filepath.Join(*p.app.Outdir(), ".unfinished", "*"))
			require.Len(t, folders, 1)
			require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(folders[0], staged)), 0o777))
			require.NoError(t, os.Symlink("/dev/full", filepath.Join(folders[0], staged)))
		})
		cdktf.Aspects_Of(settings).Add(&aspect{func(constructs.IConstruct) { fill() }})
		err := tf.Synth(p.app)
		assert.ErrorContains(t, err, "cannot write "+*p.app.Outdir()+", which stays as it was: ENOSPC: no space left on device")
		assert.NotContains(t, err.Error(), "skipValidation")
		assert.Equal(t, before, filesIn(t, *p.app.Outdir()))

		assert.Equal(t, true, at(p.synth(), "resource.kubernetes_config_map_v1.settings.immutable"))
	}
}

func TestAFailureWhileResolvingLeavesTheOldFileWhole(t *testing.T) {
	p := newProgram(t)
	settings := newConfigMap(p.stack, "settings", nil)
	p.synth()
	whole := p.file("main")
	cdktf.Aspects_Of(settings).Add(&aspect{func(constructs.IConstruct) { settings.SetId(new("${TfToken[unknown.1]}")) }})
	assert.Panics(t, p.app.Synth)
	assert.Equal(t, whole, p.file("main"))
}

// Synth writes a file again after a synthesizer of the program's own, so this compares with what cdktf's had written.
func TestJSONHasTheLayoutOfCdktfs(t *testing.T) {
	p := &program{t: t, app: cdktf.NewApp(&cdktf.AppConfig{Outdir: new(t.TempDir())})}
	p.stack = cdktf.NewTerraformStack(p.app, new("main"))
	cdktf.NewTerraformLocal(p.stack, new("awkward"), map[string]any{
		"10": []any{}, "9": map[string]any{}, "B": []any{1e21, 1e-7, []any{true}}, "a": "\u2028<&>\x00😀\"\\", "é": map[string]any{"toJSON": 0.1},
	})
	own := &wrapping{inner: p.stack.Synthesizer()}
	p.stack.SetSynthesizer(own)
	p.synth()
	assert.Equal(t, own.written, p.file("main"))
}

// wrapping is a synthesizer of the program's own, around the one that the stack had.
type wrapping struct {
	inner cdktf.IStackSynthesizer
	calls int
	// written is the file of the stack "main" as inner left it.
	written string
}

func (w *wrapping) Synthesize(session cdktf.ISynthesisSession) {
	w.calls++
	w.inner.Synthesize(session)
	text, _ := os.ReadFile(filepath.Join(*session.Outdir(), "stacks", "main", "cdk.tf.json"))
	w.written = string(text)
}

func TestAProgramMayWrapTheSynthesizer(t *testing.T) {
	p := newProgram(t)
	newConfigMap(p.stack, "settings", nil)
	own := &wrapping{inner: p.stack.Synthesizer()}
	p.stack.SetSynthesizer(own)
	assert.NotNil(t, at(p.synth(), "resource.kubernetes_config_map_v1.settings"))
	assert.Equal(t, 1, own.calls)
}
