package manifest_test

import (
	"bytes"
	"os"
	"reflect"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/randfill"

	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
	"github.com/kubesynth/kubesynth/manifest"
)

// TestAnyWellTypedObjectLoads fills each kind at random, sparsely and densely. Most such objects
// are nonsense, which is for validation to say: loading must neither fail nor panic.
func TestAnyWellTypedObjectLoads(t *testing.T) {
	kinds := map[reflect.Type]bool{}
	for _, file := range []string{"typed/cluster.yaml", "typed/config.yaml", "typed/network.yaml", "typed/workloads.yaml", "requests.yaml"} {
		text, err := os.ReadFile("testdata/" + file)
		require.NoError(t, err)
		objects, _ := object.Read(file, bytes.NewReader(text))
		for _, o := range objects {
			if _, isAPIObject := o.Value.(runtime.Object); isAPIObject {
				kinds[reflect.TypeOf(o.Value).Elem()] = true
			}
		}
	}
	require.Greater(t, len(kinds), 30)

	for kind := range kinds {
		for seed := range int64(20) {
			value := reflect.New(kind).Interface().(runtime.Object)
			randfill.NewWithSeed(seed).NilChance(float64(seed)/20).NumElements(0, 2).Funcs(
				func(*metav1.TypeMeta, randfill.Continue) {},
				func(meta *metav1.ObjectMeta, c randfill.Continue) { meta.Name = "n" + c.String(8) },
				func(q *resource.Quantity, c randfill.Continue) { q.SetMilli(c.Int63n(5000)) },
				func(v *intstr.IntOrString, c randfill.Continue) { *v = intstr.FromInt32(c.Int31n(3)) },
			).Fill(value)
			set, err := manifest.Load(manifest.Options{Import: seed%2 == 0}, manifest.Objects(value))
			require.NoError(t, err, "%v, seed %d", kind, seed)
			require.NotEmpty(t, set.Objects[0].Config.ToHcl())
		}
	}
}
