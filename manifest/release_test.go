package manifest_test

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

	helmrelease "github.com/kubesynth/kubesynth/helm/release"
	"github.com/kubesynth/kubesynth/internal/cli/graph"
	"github.com/kubesynth/kubesynth/internal/cli/render"
	"github.com/kubesynth/kubesynth/internal/k8s/load/stacks"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/tftest"
)

func problemsOf(t *testing.T, declare func(stack *kube.Stack)) tf.Problems {
	err := tf.Run(&cdktf.AppConfig{Outdir: new(t.TempDir())}, func(app cdktf.App) { declare(kube.NewStack(app, "main")) })
	problems, _ := errors.AsType[tf.Problems](err)
	require.Equal(t, err == nil, problems == nil, err)
	return problems
}

func TestABadReleaseIsAProblemAtItsLine(t *testing.T) {
	useHelm(t)
	good, strict := chartOf(t, dataOf, nil), chartOf(t, dataOf, values{"port": "hunter2"})
	testbed.WriteFile(t, filepath.Join(strict.Ref, "values.schema.json"), `{"properties": {"port": {"enum": [80]}}}`)
	cases := map[string]manifest.Chart{
		"stat ./absent: no such file":                     {Ref: "./absent", Release: "a"},
		"needs a version":                                 {Ref: "repo/name", Release: "a"},
		"needs both Ref":                                  {Ref: good.Ref},
		"invalid release name":                            {Ref: good.Ref, Release: "My Shop"},
		`does not take the flag "set"`:                    {Ref: good.Ref, Release: "a", Flags: []string{"--set=password=hunter2"}},
		"has a value that does not fit":                   {Ref: good.Ref, Release: "a", Flags: []string{"--timeout=hunter2"}},
		"the value it has a type that YAML lacks":         {Ref: good.Ref, Release: "a", Values: values{"it": func() {}}},
		"don't meet the specifications":                   strict,
		"at (demo/templates/it.yaml:1:3): too short: ***": chartOf(t, `{{ fail (print "too short: " .Values.password) }}`, values{"password": "hunter2"}),
		"parse error at (demo/templates/it.yaml:1)":       chartOf(t, "{{ if }}", nil),
	}
	scratch := t.TempDir()
	require.Empty(t, problemsOf(t, func(stack *kube.Stack) { stack.Namespace("first", kube.AsIs) })) // The core keeps its own files there.
	t.Setenv("TMPDIR", scratch)
	for want, chart := range cases {
		problems := problemsOf(t, func(stack *kube.Stack) { manifest.NewRelease(stack, chart) })
		require.Len(t, problems, 1, want)
		assert.ErrorContains(t, problems, want)
		assert.Contains(t, problems[0].Source, "release_test.go:")
		assert.NotContains(t, problems.Error(), "hunter2")
	}
	left, err := os.ReadDir(scratch)
	require.NoError(t, err)
	assert.Empty(t, left)
	assert.ErrorContains(t, problemsOf(t, func(*kube.Stack) { manifest.NewRelease(nil, good) }), "has a nil scope")
	assert.ErrorContains(t, problemsOf(t, func(stack *kube.Stack) { manifest.NewRelease(stack, good).Edit(nil) }), "has a nil function")
	assert.ErrorContains(t, problemsOf(t, func(stack *kube.Stack) {
		manifest.NewRelease(stack, good)
		manifest.NewRelease(stack, good)
	}), "release_default_demo")
}

func TestAProblemOfSeveralLinesIsReportedOnce(t *testing.T) {
	useHelm(t)
	chart := chartOf(t, `{{ fail "first\n[second] line" }}`, nil)
	err := tf.Run(&cdktf.AppConfig{Outdir: new(t.TempDir())}, func(app cdktf.App) { manifest.NewRelease(kube.NewStack(app, "main"), chart) })
	require.Error(t, err)
	assert.Equal(t, 1, strings.Count(err.Error(), "first"), err)
	assert.Equal(t, 1, strings.Count(err.Error(), "[second] line"), err)
}

const podOf = "apiVersion: v1\nkind: Pod\nmetadata: {name: it}\nspec:\n  containers:\n    - "

func TestRulesAndPoliciesSeeARelease(t *testing.T) {
	useHelm(t)
	const reads = podOf + "{name: c, image: nginx, env: [{name: A, valueFrom: {configMapKeyRef: {name: settings, key: {{ .Values.key }} }}}]}"
	rulesFor := func(template string, key func(*kube.Stack) any) (rules []string) {
		for _, problem := range problemsOf(t, func(stack *kube.Stack) {
			stack.ExistingNamespace("default", kube.AsIs).ConfigMap("settings", map[string]string{"level": "info"})
			manifest.NewRelease(stack, chartOf(t, template, values{"key": key(stack)}))
			tf.AddRule(stack, "registry", func(container *podspec.Container, report *tf.Report) {
				if *container.Name == "foreign" {
					report.Error("Image", "is not from our registry", "Mirror it.")
				}
			})
		}) {
			rules = append(rules, problem.Rule+" "+problem.Source)
		}
		return rules
	}
	misspelt := func(*kube.Stack) any { return "levl" }
	assert.Equal(t, []string{"missing-key demo/templates/it.yaml:8 (document 1)"}, rulesFor(reads, misspelt))
	assert.Equal(t, []string{"registry demo/templates/it.yaml:8 (document 1)"}, rulesFor(podOf+"{name: foreign, image: nginx}", misspelt))
	assert.Empty(t, rulesFor(reads, func(stack *kube.Stack) any { return stack.SensitiveVariable("key") }))
	assert.Empty(t, rulesFor(`{{ $found := lookup "v1" "Secret" "a" "b" }}`+reads, misspelt), "the cluster may make it otherwise")
	assert.Empty(t, rulesFor(`{{ required "no such Secret" (lookup "v1" "Secret" "a" "b").data }}`, misspelt))
}

func TestAReleaseComesAfterItsNamespace(t *testing.T) {
	useHelm(t)
	chart := chartOf(t, dataOf, nil)
	inNamespace := func(name func(kube.Namespace) string) tf.Problems {
		return problemsOf(t, func(stack *kube.Stack) {
			tf.FailOnWarnings(stack)
			chart.Namespace = name(stack.Namespace("shop", kube.AsIs))
			assert.Equal(t, "release_shop_demo", *manifest.NewRelease(stack, chart).Resource().FriendlyUniqueId())
		})
	}
	assert.Empty(t, inNamespace(func(ns kube.Namespace) string { return *ns.Reference() }))
	assert.ErrorContains(t, inNamespace(kube.Namespace.Name), "[apply-order]")
}

func TestAReleaseInATest(t *testing.T) {
	useHelm(t)
	chart := chartOf(t, dataOf+"a: {{ .Values.a }}", values{"a": "b"})
	synth := func() *tftest.Stack {
		return tftest.Synth(t, func(app cdktf.App) {
			stack := kube.NewStack(app, "main")
			east := provider.NewKubernetesProvider(stack, new("east"), &provider.KubernetesProviderConfig{Alias: new("east"), ConfigContext: new("east")})
			first := manifest.NewRelease(stack, chart)
			second := manifest.NewRelease(stack, manifest.Chart{Ref: chart.Ref, Release: "demo", Values: values{"a": "c"}, Provider: east})
			second.After(first.Resource())
			second.Edit(func(config *helmrelease.ReleaseConfig) { config.Timeout = new(600.0) })
		})
	}
	stack := synth()
	stack.Has(t, "helm_release.east__release_default_demo", values{"provider": "helm.kubesynth_east", "timeout": 600, "depends_on": []any{"helm_release.release_default_demo"}})
	stack.Objects().Has(t, "ConfigMap", values{"data": values{"a": "b"}})
	assert.Regexp(t, `"alias": "kubesynth_east",\s+"kubernetes": \{\s+"config_context": "east"`, stack.WithGuards().JSON())
	assert.Equal(t, stack.JSON(), synth().JSON())

	testbed.WriteFile(t, filepath.Join(chart.Ref, "templates", "NOTES.txt"), "An edit.")
	assert.NotEqual(t, stack.Value(t, "helm_release.release_default_demo.chart"), synth().Value(t, "helm_release.release_default_demo.chart"))
}

func TestRenderAndGraphShowARelease(t *testing.T) {
	useHelm(t)
	chart := chartOf(t, podOf+`{name: c, image: nginx, envFrom: [{configMapRef: {name: settings}}, {secretRef: {name: login}}]}
---
{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: {{ .Values.password }} }}`, values{"password": "hunter2"})
	source := stacks.Source{Output: t.TempDir()}
	require.NoError(t, tf.Run(&cdktf.AppConfig{Outdir: &source.Output}, func(app cdktf.App) {
		stack := kube.NewStack(app, "main")
		stack.ExistingNamespace("default", kube.AsIs).ConfigMap("settings", nil)
		manifest.NewRelease(stack, chart)
	}))
	var rendered, drawn strings.Builder
	require.NoError(t, render.Run(source, &rendered, io.Discard))
	require.NoError(t, graph.Run(source, "mermaid", &drawn, io.Discard))
	assert.Regexp(t, `# Source: helm_release.release_default_demo.*\napiVersion: v1\nkind: Pod\n`, rendered.String())
	assert.Contains(t, rendered.String(), "password: (masked)")
	assert.Regexp(t, `(?s)Pod.*-->.*-->`, drawn.String(), "the pod leads to the stack's ConfigMap and the chart's Secret")
}

func TestTheProvidersMayNotChooseDifferentKubeconfigs(t *testing.T) {
	useHelm(t)
	t.Setenv("KUBE_CONFIG_PATH", "another")
	assert.ErrorContains(t, problemsOf(t, func(stack *kube.Stack) { manifest.NewRelease(stack, chartOf(t, dataOf, nil)) }), "[release-cluster]")
}
