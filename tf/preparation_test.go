package tf_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	"github.com/kubesynth/kubesynth/tf"
)

// crowded has enough resources that the preparation gets only their tokens.
func crowded(t *testing.T) (*program, []*configmapv1.ConfigMapV1) {
	p := newProgram(t)
	early := constructs.NewConstruct(p.stack, new("early"))
	pod := newPod(p.addStack("other"), container("main"))
	var maps []*configmapv1.ConfigMapV1
	for i := range 40 {
		index := new(float64(i))
		main := pod.Spec().Container().Get(index)
		data := &map[string]*string{"plain": new("text"), "image": main.Image(), *main.Name(): new(fmt.Sprint(*main.Port().Get(index).HostPort()))}
		maps = append(maps, newConfigMap([]constructs.Construct{p.stack, early}[i%2], fmt.Sprint("map", i), data))
	}
	maps[7].SetData(pod.Metadata().Labels())
	maps[8].AddOverride(new("data.image"), "overridden")
	cdktf.Aspects_Of(p.stack).Add(&aspect{func(node constructs.IConstruct) {
		if visited, ok := node.(*configmapv1.ConfigMapV1); ok {
			assert.NotNil(t, at(visited.ToTerraform(), "resource.kubernetes_config_map_v1."+*visited.FriendlyUniqueId()+".metadata.name"))
			visited.SetImmutable(new(true))
		}
	}})
	return p, maps
}

func TestShortPreparationChangesNothing(t *testing.T) {
	whole, maps := crowded(t)
	for _, asked := range maps {
		asked.ToTerraform() // A resource that was asked once always answers in full.
	}
	whole.synth()
	require.Contains(t, whole.file("main"), "cross-stack-output-kubernetes_pod_v1podspec0container39port39host_port")

	short, _ := crowded(t)
	for range 2 {
		short.synth()
		assert.Equal(t, whole.file("main"), short.file("main"))
		assert.Equal(t, whole.file("other"), short.file("other"))
	}
	assert.NotContains(t, short.file("main"), "probe")
	assert.Equal(t, *cdktf.Testing_Synth(whole.stack, nil), *cdktf.Testing_Synth(short.stack, nil))

	unprepared, _ := crowded(t)
	assert.Equal(t, 39, strings.Count(*cdktf.Testing_Synth(unprepared.stack, nil), `"plain": "text"`))
}

func TestPreparationThatFailsHalfWay(t *testing.T) {
	p := newProgram(t)
	for i := range 40 {
		if i == 20 {
			cdktf.NewTerraformLocal(p.stack, new("broken"), "${TfToken[unknown.1]}")
		}
		newConfigMap(p.stack, fmt.Sprint("map", i), tf.Map(map[string]string{"plain": "text"}))
	}
	assert.Panics(t, p.app.Synth)
	p.stack.Node().TryRemoveChild(new("broken"))
	assert.Equal(t, 40, strings.Count(*cdktf.Testing_Synth(p.stack, nil), `"plain": "text"`))
}
