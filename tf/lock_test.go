package tf_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/core/bridge"
	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/tftest"
)

func deepDown[T any](frames int, call func() T) T {
	if frames == 0 {
		return call()
	}
	return deepDown(frames-1, call)
}

// getter calls one of ours from 600 frames down.
type getter struct{ get func() *string }

func (g *getter) Produce(cdktf.IResolveContext) *string { return deepDown(600, g.get) }
func (g *getter) Fqn() *string                          { return deepDown(600, g.get) }

type stackWithOwnIDs struct {
	cdktf.TerraformStack
	during func() *string
}

func (s *stackWithOwnIDs) GetLogicalId(element any) *string {
	id := *element.(cdktf.TerraformElement).Node().Id()
	if id == "second" {
		deepDown(600, s.during)
	}
	return new("own_" + id)
}

func TestAnOverrideMayCallAGetterWhileAnotherGetterRuns(t *testing.T) {
	p := &program{t: t, app: cdktf.NewApp(&cdktf.AppConfig{Outdir: new(t.TempDir())})}
	stack := &stackWithOwnIDs{}
	cdktf.NewTerraformStack_Override(stack, p.app, new("main"))
	provider.NewKubernetesProvider(stack, new("kubernetes"), nil)
	first, second := newConfigMap(stack, "first", nil), newConfigMap(stack, "second", nil)
	var uid *string
	stack.during = func() *string { uid = first.Metadata().Uid(); return uid }
	name := second.Metadata().Name()
	newConfigMap(stack, "third", &map[string]*string{"both": new(*name + *uid)})
	p.synth()
	assert.Contains(t, p.file("main"), "${kubernetes_config_map_v1.own_second.metadata[0].name}${kubernetes_config_map_v1.own_first.metadata[0].uid}")
}

func TestALazyAndADependencyMayCallAGetter(t *testing.T) {
	p := newProgram(t)
	first := newConfigMap(p.stack, "first", nil)
	lazy := cdktf.Lazy_StringValue(&getter{first.Metadata().Uid}, nil)
	assert.Equal(t, "${kubernetes_config_map_v1.first.metadata[0].uid}-${var.a}", bridge.Resolve(p.stack, *lazy+"-"+*tf.Expr[*string]("${var.a}")))

	p.stack.AddOverride(new("locals.lazy"), cdktf.Lazy_StringValue(&getter{first.Metadata().ResourceVersion}, nil))
	name, _ := tf.Known(first.Metadata().Name())
	assert.Equal(t, "first", name)

	configmapv1.NewConfigMapV1(p.stack, new("second"), &configmapv1.ConfigMapV1Config{
		Metadata: &meta.Metadata{Name: new("second")}, DependsOn: &[]cdktf.ITerraformDependable{&getter{first.Id}},
	})
	p.synth()
	assert.Contains(t, p.file("main"), `"kubernetes_config_map_v1.first.id"`)
	assert.Contains(t, p.file("main"), `"lazy": "${kubernetes_config_map_v1.first.metadata[0].resource_version}"`)
}

func declareOne(app cdktf.App) { newConfigMap((&program{app: app}).addStack("main"), "it", nil) }

func TestParallelTestsAndProgramsTakeTurns(t *testing.T) {
	for i := range 4 {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			require.NoError(t, tf.Run(&cdktf.AppConfig{Outdir: new(t.TempDir())}, declareOne))
			tftest.Synth(t, func(app cdktf.App) {
				assert.NotNil(t, deepDown(600, func() *tftest.Stack { return tftest.Synth(t, declareOne) }))
				declareOne(app)
			})
		})
	}
}

// Node.js asks Go for each such address, and Go asks back about the reference in the name.
func TestParallelGoroutinesCanReferToStableAddresses(t *testing.T) {
	outdir := t.TempDir()
	require.NoError(t, tf.Run(&cdktf.AppConfig{Outdir: &outdir}, func(app cdktf.App) {
		stack := (&program{app: app}).addStack("main")
		bridge.MakeAddressesStable(stack)
		var declarations sync.WaitGroup
		for i := range 30 {
			declarations.Go(func() {
				name := newConfigMap(stack, fmt.Sprint("first", i), nil).Metadata().Name()
				configmapv1.NewConfigMapV1(stack, new(fmt.Sprint("second", i)), &configmapv1.ConfigMapV1Config{Metadata: &meta.Metadata{Name: new("it"), Namespace: name}}).Id()
			})
		}
		declarations.Wait()
	}))
	text, err := os.ReadFile(filepath.Join(outdir, "stacks", "main", "cdk.tf.json"))
	require.NoError(t, err)
	assert.Equal(t, 30, strings.Count(string(text), `_it": {`))
}
