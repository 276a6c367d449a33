package kube_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	"github.com/kubesynth/kubesynth/kubernetes/labels"
	"github.com/kubesynth/kubesynth/kubernetes/manifest"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/namespacev1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/tftest"
)

func ExampleStableAddresses() {
	stack := cdktf.NewTerraformStack(cdktf.NewApp(nil), new("shop"))
	kube.StableAddresses(stack)
	settings := configmapv1.NewConfigMapV1(constructs.NewConstruct(stack, new("anywhere")), new("anything"), &configmapv1.ConfigMapV1Config{
		Metadata: &meta.Metadata{Name: new("settings"), Namespace: new("shop")},
	})
	fmt.Println(*settings.FriendlyUniqueId())
	// Output: configmap_shop_settings
}

func stackByPath(app cdktf.App) cdktf.TerraformStack {
	stack := cdktf.NewTerraformStack(app, new("main"))
	provider.NewKubernetesProvider(stack, new("kubernetes"), nil)
	return stack
}

func stableStack(app cdktf.App) cdktf.TerraformStack {
	stack := stackByPath(app)
	kube.StableAddresses(stack)
	return stack
}

func configMapIn(scope constructs.Construct, id string, namespace *string, name string) *configmapv1.ConfigMapV1 {
	return configmapv1.NewConfigMapV1(scope, &id, &configmapv1.ConfigMapV1Config{Metadata: &meta.Metadata{Name: &name, Namespace: namespace}})
}

func manifestOf(scope constructs.Construct, id, apiVersion, kind string) {
	manifest.NewManifest(scope, &id, &manifest.ManifestConfig{Manifest: &map[string]any{
		"apiVersion": apiVersion, "kind": kind, "metadata": map[string]any{"name": "a", "namespace": "shop"},
	}})
}

// addressesOf returns the ids of a stack's resources, and its moves between ids.
func addressesOf(t *testing.T, declare func(cdktf.App)) (ids, moves []string) {
	t.Helper()
	var stack struct {
		Resource map[string]map[string]any
		Moved    []struct{ From, To string }
	}
	require.NoError(t, json.Unmarshal([]byte(tftest.Synth(t, declare).JSON()), &stack))
	for _, byID := range stack.Resource {
		ids = slices.AppendSeq(ids, maps.Keys(byID))
	}
	for _, moved := range stack.Moved {
		moves = append(moves, regexp.MustCompile(`kubernetes_\w+\.`).ReplaceAllString(moved.From+" > "+moved.To, ""))
	}
	return ids, moves
}

func TestStableAddresses(t *testing.T) {
	const configMap = "kubernetes_config_map_v1."
	for name, c := range map[string]struct {
		declare    func(stack cdktf.TerraformStack)
		ids, moves []string
	}{
		"the default namespace, written or not": {
			func(s cdktf.TerraformStack) {
				configMapIn(s, "a", nil, "a")
				configMapIn(s, "b", new("default"), "b")
			},
			[]string{"configmap_default_a", "configmap_default_b"}, []string{"a > configmap_default_a", "b > configmap_default_b"},
		},
		"a reference to a literal": {
			func(s cdktf.TerraformStack) {
				shop := namespacev1.NewNamespaceV1(s, new("namespace_shop"), &namespacev1.NamespaceV1Config{Metadata: &meta.ClusterMetadata{Name: new("shop")}})
				configMapIn(s, "a", shop.Metadata().Name(), *shop.Metadata().Name()+"-settings")
			},
			[]string{"namespace_shop", "configmap_shop_shop-settings"}, []string{"a > configmap_shop_shop-settings"},
		},
		"a setter and an override": {
			func(s cdktf.TerraformStack) {
				a := configMapIn(s, "a", nil, "draft")
				a.Metadata().SetName(new("final"))
				a.AddOverride(new("metadata.namespace"), "shop")
			},
			[]string{"configmap_shop_final"}, []string{"a > configmap_shop_final"},
		},
		"another cluster": {
			func(s cdktf.TerraformStack) {
				east := provider.NewKubernetesProvider(s, new("east"), &provider.KubernetesProviderConfig{Alias: new("east")})
				configMapIn(s, "a", nil, "a")
				configMapIn(s, "b", nil, "a").SetProvider(east)
			},
			[]string{"configmap_default_a", "east__configmap_default_a"}, []string{"a > configmap_default_a", "b > east__configmap_default_a"},
		},
		"manifests, whatever their version": {
			func(s cdktf.TerraformStack) {
				manifestOf(s, "a", "v1", "ConfigMap")
				manifestOf(s, "b", "example.com/v1beta1", "Widget")
				manifestOf(s, "c", "example.org/v1", "Widget")
			},
			[]string{"configmap_shop_a", "widget_shop_a__11d3077d", "widget_shop_a__394f289f"},
			[]string{"a > configmap_shop_a", "b > widget_shop_a__11d3077d", "c > widget_shop_a__394f289f"},
		},
		"what keeps its path": {
			func(s cdktf.TerraformStack) {
				variable := cdktf.NewTerraformVariable(s, new("v"), &cdktf.TerraformVariableConfig{}).StringValue()
				configMapIn(s, "name", nil, "a-"+*variable)
				configMapIn(s, "namespace", variable, "a")
				configMapIn(s, "a", nil, "b").OverrideLogicalId(new("chosen"))
				configmapv1.NewConfigMapV1(s, new("generated"), &configmapv1.ConfigMapV1Config{Metadata: &meta.Metadata{GenerateName: new("a-")}})
				labels.NewLabels(s, new("patch"), &labels.LabelsConfig{
					ApiVersion: new("v1"), Kind: new("Namespace"), Metadata: &labels.LabelsMetadata{Name: new("default")}, Labels: tf.Map(map[string]string{"a": "b"}),
				})
			},
			[]string{"name", "namespace", "chosen", "generated", "patch"}, nil,
		},
		"an earlier MoveFromId": {
			func(s cdktf.TerraformStack) { configMapIn(s, "a", nil, "a").MoveFromId(new(configMap + "old")) },
			[]string{"configmap_default_a"}, []string{"old > a", "a > configmap_default_a"},
		},
		"a MoveFromId that repeats ours, or that has arrived": {
			func(s cdktf.TerraformStack) {
				configMapIn(s, "a", nil, "a").MoveFromId(new(configMap + "a"))
				configMapIn(s, "b", nil, "b").MoveFromId(new(configMap + "configmap_default_b"))
			},
			[]string{"configmap_default_a", "configmap_default_b"}, []string{"a > configmap_default_a", "b > configmap_default_b"},
		},
		"an earlier MoveTo and MoveToId": {
			func(s cdktf.TerraformStack) {
				configMapIn(s, "old-a", nil, "a").MoveTo(new("target"), (*string)(nil))
				configMapIn(s, "a", nil, "a").AddMoveTarget(new("target"))
				configMapIn(s, "b", nil, "b")
				configMapIn(s, "old-b", nil, "b").MoveToId(new(configMap + "b"))
			},
			[]string{"configmap_default_a", "configmap_default_b"}, []string{"old-a > a", "a > configmap_default_a", "old-b > b", "b > configmap_default_b"},
		},
		"a move into an instance": {
			func(s cdktf.TerraformStack) {
				each := cdktf.TerraformIterator_FromList(tf.List("a", "b"))
				all := configMapIn(s, "all", nil, *cdktf.Token_AsString(each.Key(), nil))
				all.SetForEach(each)
				all.AddMoveTarget(new("target"))
				configMapIn(s, "one", nil, "a").MoveTo(new("target"), "a")
			},
			[]string{"all"}, []string{"one > configmap_default_a", `configmap_default_a > all["a"]`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			ids, moves := addressesOf(t, func(app cdktf.App) { c.declare(stableStack(app)) })
			assert.ElementsMatch(t, c.ids, ids)
			assert.ElementsMatch(t, c.moves, moves)
		})
	}
}

func TestStableAddressesHoldOnlyInTheScopeAndAfterTheCall(t *testing.T) {
	ids, _ := addressesOf(t, func(app cdktf.App) {
		stack := stackByPath(app)
		scope := constructs.NewConstruct(stack, new("Default")) // cdktf leaves this id out of addresses.
		configMapIn(scope, "before", nil, "a")
		kube.StableAddresses(scope)
		configMapIn(constructs.NewConstruct(scope, new("nested")), "after", nil, "b")
		configMapIn(stack, "outside", nil, "c")
	})
	assert.ElementsMatch(t, []string{"before", "configmap_default_b", "outside"}, ids)
}

func TestDifferentObjectsNeverShareAnAddress(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(separators string) string {
		text := "a"
		for range random.IntN(4) {
			text += string(separators[random.IntN(len(separators))]) + []string{"a", "b", strings.Repeat("c", 10)}[random.IntN(3)]
		}
		return text
	}
	objects := map[[4]string]bool{}
	for range 150 {
		objects[[4]string{"v1", "ConfigMap", word("-"), word(".-")}] = true
		objects[[4]string{"rbac.authorization.k8s.io/v1", "Role", word("-"), word(".-_:A ") + strings.Repeat("x", 130*random.IntN(2)) + word(".")}] = true
	}
	ids, _ := addressesOf(t, func(app cdktf.App) {
		stack := stableStack(app)
		for i, o := range slices.Collect(maps.Keys(objects)) {
			manifest.NewManifest(stack, new(fmt.Sprint("o", i)), &manifest.ManifestConfig{Manifest: &map[string]any{
				"apiVersion": o[0], "kind": o[1], "metadata": map[string]any{"namespace": o[2], "name": o[3]},
			}})
		}
	})
	assert.Len(t, ids, len(objects))
	for _, id := range ids {
		assert.Regexp(t, `^(configmap|role)_[a-z0-9_-]+$`, id)
	}
}

func TestAnAddressThatIsTakenFailsTheSynth(t *testing.T) {
	problem := tftest.SynthFails(t, "stable-address", func(app cdktf.App) {
		stack := stableStack(app)
		for _, id := range []string{"a", "b"} {
			draft := configMapIn(stack, id, nil, "draft")
			draft.Fqn()
			draft.Metadata().SetName(&id)
		}
	})
	assert.Contains(t, problem.Error(), "has the same address as main/a, kubernetes_config_map_v1.configmap_default_draft")

	problem = tftest.SynthFails(t, "stable-address", func(app cdktf.App) {
		stack := stableStack(app)
		configMapIn(stack, "configmap_default_b", nil, "a")
		configMapIn(stack, "b", nil, "b")
	})
	assert.Contains(t, problem.Error(), "would move from kubernetes_config_map_v1.configmap_default_b, which is the address of main/b")
}
