package model_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/testbed/testapp"
)

func TestValuesKnowTheirPathAndWhetherTheyAreKnown(t *testing.T) {
	body := map[string]any{"spec": map[string]any{
		"ports": []any{map[string]any{"port": 80.0}}, "unknown": tree.Unknown{}, "open": map[string]any{tree.UnknownKey: tree.Unknown{}, "a": "b"},
	}}
	spec := model.NewObject(testapp.Declare(body)).Get("spec")

	port := slices.Collect(spec.Get("ports").Items())[0].Get("port")
	assert.Equal(t, tree.Path{"spec", "ports", 0, "port"}, port.Path())
	assert.Equal(t, model.Yes, port.Is("80"))

	absent := spec.Get("no.such").Key("a.b/c")
	assert.Equal(t, `Manifest["spec"]["no"]["such"]["a.b/c"]`, absent.Where())
	assert.True(t, absent.IsAbsent())

	assert.Equal(t, model.Maybe, spec.Get("unknown.below").Is(""))
	assert.Equal(t, model.Maybe, spec.Get("unknown").Contains("a"))
	assert.True(t, spec.Get("open.other").IsUnknown())
	keys, all := spec.Get("open").Keys()
	assert.Equal(t, []string{"a"}, keys)
	assert.False(t, all)
}

func TestOneVariableLinksTwoObjectsButNotForSure(t *testing.T) {
	declarations, _ := testapp.Read(t, "app", `
{kind: ServiceAccount, metadata: {name: web, namespace: "${var.namespace}"}}
---
{kind: Pod, metadata: {name: web, namespace: "${var.namespace}"}, spec: {serviceAccountName: web}}`)
	account := model.New(declarations).Objects[0]
	require.Len(t, account.Users, 1)
	assert.False(t, account.Users[0].Sure)
}

// With some labels hidden as unknown, a selection that is still sure must be the same.
func TestSelectorsAgreeWithKubernetes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	letter := func() string { return string(rune('a' + random.IntN(3))) }
	operators := []metav1.LabelSelectorOperator{"In", "NotIn", "Exists", "DoesNotExist"}
	sure := 0
	for round := range 2000 {
		selector := &metav1.LabelSelector{MatchLabels: map[string]string{}}
		for range random.IntN(3) {
			selector.MatchLabels[letter()] = letter()
		}
		for range random.IntN(3) {
			i := random.IntN(4)
			requirement := metav1.LabelSelectorRequirement{Key: letter(), Operator: operators[i]}
			if i < 2 {
				requirement.Values = []string{letter(), letter()}
			}
			selector.MatchExpressions = append(selector.MatchExpressions, requirement)
		}
		oracle, err := metav1.LabelSelectorAsSelector(selector)
		require.NoError(t, err)
		plain, err := runtime.DefaultUnstructuredConverter.ToUnstructured(selector)
		require.NoError(t, err)

		declarations, hides := []*model.Declaration{declare(model.Budget, "spec.selector", plain)}, round%2 == 1
		var want, got []string
		for i := range 5 {
			set, written := labels.Set{}, map[string]any{}
			for range random.IntN(4) {
				key := letter()
				set[key] = letter()
				if written[key] = set[key]; hides && random.IntN(6) == 0 {
					written[key] = tree.Unknown{}
				}
			}
			pod := declare(model.Pod, "metadata.labels", written)
			if pod.Subject = fmt.Sprint(i); oracle.Matches(set) {
				want = append(want, pod.Subject)
			}
			declarations = append(declarations, pod)
		}
		app := model.New(declarations)
		selection := app.Selected(app.Objects[0].Links[0])
		for _, o := range selection.Objects {
			got = append(got, o.Subject)
		}
		require.True(t, selection.Sure || hides)
		if require.Subset(t, want, got, oracle); selection.Sure {
			sure++
			require.ElementsMatch(t, want, got, oracle)
		}
	}
	assert.Greater(t, sure, 1200)
}
