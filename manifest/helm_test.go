package manifest_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/namespacev1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/tf"
)

type values = map[string]any

func useHelm(t *testing.T) {
	testbed.Tool(t, "helm")
	testbed.Setenv(t)
}

// chartOf returns a chart with one template, "demo/templates/it.yaml".
func chartOf(t *testing.T, template string, given values) manifest.Chart {
	dir := t.TempDir()
	testbed.WriteFile(t, filepath.Join(dir, "Chart.yaml"), "{apiVersion: v2, name: demo, version: 1.0.0}")
	testbed.WriteFile(t, filepath.Join(dir, "templates", "it.yaml"), template)
	return manifest.Chart{Ref: dir, Release: "demo", Values: given}
}

const dataOf = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: it}\ndata:\n  "

func newStack(t *testing.T) (cdktf.App, cdktf.TerraformStack) {
	app := cdktf.NewApp(&cdktf.AppConfig{Outdir: new(t.TempDir())})
	stack := cdktf.NewTerraformStack(app, new("main"))
	provider.NewKubernetesProvider(stack, new("kubernetes"), nil)
	return app, stack
}

// synthesized returns the stack's resources by type and name.
func synthesized(t *testing.T, app cdktf.App) map[string]map[string]values {
	require.NoError(t, tf.Synth(app))
	text, err := os.ReadFile(filepath.Join(*app.Outdir(), "stacks", "main", "cdk.tf.json"))
	require.NoError(t, err)
	var file struct{ Resource map[string]map[string]values }
	require.NoError(t, json.Unmarshal(text, &file))
	return file.Resource
}

func important(set *manifest.Set) (fields []string) {
	for _, notice := range set.Notices {
		if notice.Important {
			fields = append(fields, strings.TrimSpace(notice.Object+" "+notice.Field))
		}
	}
	return fields
}

func TestAChart(t *testing.T) {
	useHelm(t)
	dir := t.TempDir()
	testbed.Run(t, testbed.Command(t, dir, "helm", "package", testbed.Root(t, "internal", "k8s", "load", "helm", "testdata", "shop")))
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("# From Windows.\r\ntag: '2.0'\r\nreplicas: 2\r\n")
	require.NoError(t, err)
	testbed.WriteFile(t, filepath.Join(dir, "values.yaml"), utf16)

	set := mustLoad(t, manifest.Options{Namespace: "other"}, manifest.Helm(manifest.Chart{
		Ref: filepath.Join(dir, "shop-1.0.0.tgz"), Release: "web", Namespace: "shop",
		ValuesFiles: []string{filepath.Join(dir, "values.yaml")}, Values: values{"replicas": 3},
	}), manifest.Reader("app.yaml", strings.NewReader(configMap("beside", ""))))

	assert.Equal(t, []string{
		"orders.shop.example.com:", "operator: orders.shop.example.com", "migrate: operator", "salt: migrate",
		"web: salt", "web: salt web", "web: orders.shop.example.com web salt", "seed: web web web operator", "beside:",
	}, dependencies(set))
	web := find(t, set, "Deployment", "shop/web")
	assert.Equal(t, manifest.Place{File: "shop/templates/web.yaml", Document: 2, Line: 12}, web.Place)
	assert.Equal(t, "3", at(web, "spec.replicas"))
	assert.Equal(t, "example.com/shop:2.0", at(web, "spec.template.spec.container.0.image"))
	assert.Equal(t, "other", find(t, set, "ConfigMap", "beside").Namespace)
	assert.Equal(t, []string{"Secret shop/web data.password", "Order shop/web"}, important(set), "not the random hooks that no later apply sends")
}

func TestHowAChartsHooksWait(t *testing.T) {
	useHelm(t)
	chart := chartOf(t, job("typed", hook("pre-install", 0), "x")+"\n---\n"+
		strings.Replace(job("untyped", hook("post-install", 0), "x"), "metadata: {", "metadata: {finalizers: [a.io/b], ", 1), nil)
	set := mustLoad(t, manifest.Options{}, manifest.Helm(chart))
	for _, o := range set.Objects {
		assert.NoError(t, o.Config.Validate(), o.String())
	}
	assert.Equal(t, true, at(find(t, set, "Job", "typed"), "wait_for_completion"))
	assert.Equal(t, "Complete", at(find(t, set, "Job", "untyped"), "wait.condition.0.type"))

	chart.SkipHookWait = true
	assert.Equal(t, false, at(find(t, mustLoad(t, manifest.Options{Wait: true}, manifest.Helm(chart)), "Job", "typed"), "wait_for_completion"))
}

func TestWhatOnlyHelmGetsRightNamesNewRelease(t *testing.T) {
	useHelm(t)
	_, stack := newStack(t)
	mode := cdktf.NewTerraformVariable(stack, new("mode"), &cdktf.TerraformVariableConfig{}).StringValue()
	for template, want := range map[string]string{
		job("it", hook("pre-upgrade", 0), "x"):              "cannot run it at each upgrade",
		job("it", hook("post-install,pre-upgrade", 0), "x"): "cannot run it at each upgrade",
		configMap("it", hook("post-upgrade", 0)):            "cannot run it at each upgrade",
		"{apiVersion: v1, kind: Pod, metadata: {name: it, annotations: {helm.sh/hook: pre-install}}, spec: {containers: [{name: c, image: i}]}}": "cannot wait for a Pod",
		dataOf + "a: r{{ .Release.Revision }}":                             "reads .Release.Revision",
		"{{ if .Release.IsUpgrade }}\n" + dataOf + "a: b\n{{ end }}":       "renders it otherwise for an upgrade",
		dataOf + `a: {{ if eq .Values.mode "fast" }}f{{ else }}s{{ end }}`: "data.a: the template computes it from a reference",
		`{apiVersion: policy/{{ if .Capabilities.APIVersions.Has "policy/v1beta1" }}v1beta1{{ else }}v1{{ end }}, kind: PodDisruptionBudget, metadata: {name: it}}`: "without a cluster Helm says yes",
	} {
		chart := chartOf(t, template+"\n---\n"+configMap("prints", "a: {{ quote .Values.mode }}"), values{"mode": mode})
		_, err := manifest.Load(manifest.Options{}, manifest.Helm(chart))
		assert.ErrorContains(t, err, want, template)
		assert.ErrorContains(t, err, "manifest.NewRelease", template)
	}
}

const knobs = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: knobs.a.io}, spec: {group: a.io, scope: Namespaced,
  names: {kind: Knob, plural: knobs}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`

func TestAChartFindsTheKindsThatTheClusterWillHave(t *testing.T) {
	useHelm(t)
	chart := chartOf(t, dataOf+`{{ range list "networking.k8s.io/v1/NetworkPolicy" "a.io/v1/Knob" "a.io/v1" "b.io/v1" }}{{ replace "/" "_" . }}: {{ $.Capabilities.APIVersions.Has . | quote }}
  {{ end }}`, nil)
	set := mustLoad(t, manifest.Options{}, manifest.Helm(chart), manifest.Reader("knobs.yaml", strings.NewReader(knobs)))
	assert.Equal(t, values{"networking.k8s.io_v1_NetworkPolicy": "true", "a.io_v1_Knob": "true", "a.io_v1": "true", "b.io_v1": "false"}, at(find(t, set, "ConfigMap", "it"), "data"))
}

func TestWhatHelmTakesTwiceLoads(t *testing.T) {
	useHelm(t)
	chart := chartOf(t, dataOf+"a: first\n  a: {{ .Values.a }}\n---\n"+configMap("dropped", hook("pre-instal", 0))+"\n---\n{apiVersion: b.io/v1, kind: Dial, metadata: {name: it}}", nil)
	chart.Namespace, chart.ValuesFiles = "shop", []string{filepath.Join(t.TempDir(), "values.yaml")}
	testbed.WriteFile(t, chart.ValuesFiles[0], "a: one\na: two")
	for file, text := range map[string]string{"crds/knobs.yaml": knobs, "charts/sub/crds/knobs.yaml": knobs, "charts/sub/Chart.yaml": "{apiVersion: v2, name: sub, version: 1.0.0}"} {
		testbed.WriteFile(t, filepath.Join(chart.Ref, file), text)
	}
	set := mustLoad(t, manifest.Options{}, manifest.Helm(chart))
	assert.Len(t, set.Objects, 3)
	assert.Equal(t, "two", at(find(t, set, "ConfigMap", "it"), "data.a"))
	var printed strings.Builder
	set.PrintNotices(&printed)
	assert.Regexp(t, `helm says: .*pre-instal`, printed.String())
	assert.Contains(t, printed.String(), `put in the namespace "shop"`)
}

func TestNumbersAndLinesArriveExactly(t *testing.T) {
	useHelm(t)
	lines := []any{"a\n  b\n", "\tc\nd", "\ne", " f\n\n"}
	set := mustLoad(t, manifest.Options{}, manifest.Helm(chartOf(t, dataOf+`ms: "{{ .Values.ms }} {{ index .Values.all 0 }} {{ .Values.wide }}"
  lines: {{ toJson .Values.lines | quote }}`, values{"ms": 21600000, "all": []int{-5000000}, "wide": int64(1)<<62 + 1, "lines": lines})))
	assert.Equal(t, values{"ms": "21600000 -5000000 4611686018427387905", "lines": `["a\n  b\n","\tc\nd","\ne"," f\n\n"]`}, at(set.Objects[0], "data"))
}

func TestATemplateThatPrintsTheTimeGetsAWarning(t *testing.T) {
	useHelm(t)
	set := mustLoad(t, manifest.Options{}, manifest.Helm(chartOf(t, dataOf+"at: {{ now | unixEpoch | quote }}", nil)))
	assert.Equal(t, []string{"ConfigMap default/it data.at"}, important(set))
}

func TestReferencesThatCannotSurviveAreRefused(t *testing.T) {
	useHelm(t)
	_, stack := newStack(t)
	variable := cdktf.NewTerraformVariable(stack, new("it"), &cdktf.TerraformVariableConfig{})
	text, number := variable.StringValue(), variable.NumberValue()

	transforms := []string{"b64enc", "trunc 8", "trunc 20", "sha256sum", "upper", "lower", `replace "." "-"`, `trimPrefix "v"`, "len"}
	template := dataOf + "same: {{ .Values.text | trunc 63 | quote }}\n  sum: {{ add1 .Values.number | quote }}\n  many: {{ gt (int .Values.number) 1 | quote }}"
	for i, transform := range transforms {
		template += fmt.Sprintf("\n  k%d: {{ .Values.text | %s | quote }}", i, transform)
	}
	_, err := manifest.Load(manifest.Options{}, manifest.Helm(chartOf(t, template, values{"text": text, "number": number})))
	require.ErrorContains(t, err, "demo/templates/it.yaml:8 (document 1): ConfigMap it: data.sum: the template computes it from a reference (the value number or the value text)")
	assert.Len(t, strings.Split(err.Error(), "\n"), len(transforms)+2, err.Error())
	assert.NotContains(t, err.Error(), "data.same")

	const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: it, finalizers: [a.io/b]}\ndata:\n  a: "
	const pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: it}\nspec:\n  "
	for _, test := range []struct {
		template string
		value    any
		want     string
	}{
		{dataOf + "a: {{ if .Values.it }}enabled{{ end }}", variable.BooleanValue(), "the value it is a reference that reaches no object"},
		{dataOf + `a: {{ htpasswd "me" .Values.it }}`, text, "the value it is a reference that reaches no object"},
		{secret + "{{ b64enc .Values.it }}", text, "the value it is a reference, which kubernetes_manifest would get encoded"},
		{pod + "priority: {{ .Values.it }}", text, "must be a whole number of at most 32 bits, not text; the value it is a reference"},
		{dataOf, variable.ListValue(), "the value it[0] has a reference for a whole list or map"},
		{dataOf, cdktf.Token_AsStringMap(variable.Value(), nil), "the value it has a reference for a whole list or map"},
		{dataOf, fmt.Sprint("web-", *number), "cdktf.Token_AsString"},
		{dataOf, func() {}, "the value it has a type that YAML lacks"},
	} {
		_, err := manifest.Load(manifest.Options{}, manifest.Helm(chartOf(t, test.template, values{"it": test.value})))
		assert.ErrorContains(t, err, test.want)
	}
}

func TestAFailingRenderShowsHelmsMessageAndNoValue(t *testing.T) {
	useHelm(t)
	file := filepath.Join(t.TempDir(), "values.yaml")
	testbed.WriteFile(t, file, "pin: 4711\nkey: \"first line\\nhunter2\"")
	chart := chartOf(t, `{{ fail (printf "refused: %v %q %s %v" .Values.pin .Values.key (b64enc .Values.password) .Values.short) }}`, values{"password": "hunter2!", "short": "h2"})
	chart.ValuesFiles = []string{file}
	_, err := manifest.Load(manifest.Options{}, manifest.Helm(chart))
	assert.ErrorContains(t, err, `helm failed: execution error at (demo/templates/it.yaml:1:3): refused: *** "***" *** ***`)

	testbed.WriteFile(t, file, "password: *hunter2")
	for want, chart := range map[string]manifest.Chart{
		"values.yaml (document 1): an alias names no anchor":        chart,
		"the values file absent.yaml does not exist; give":          {Ref: chart.Ref, Release: "a", ValuesFiles: []string{"absent.yaml"}},
		"./absent: helm failed: stat ./absent: no such file":        {Ref: "./absent", Release: "a"},
		"a Chart needs both Ref":                                    {Ref: chart.Ref},
		`"My Shop" is not a namespace's name`:                       {Ref: chart.Ref, Release: "a", Namespace: "My Shop"},
		"demo/templates/it.yaml:6 (document 1): ConfigMap it: dta:": chartOf(t, strings.Replace(dataOf, "\ndata", "\ndta", 1), nil),
	} {
		_, err := manifest.Load(manifest.Options{}, manifest.Helm(chart))
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestValuesFromGoStayText(t *testing.T) {
	useHelm(t)
	texts := values{}
	for i, text := range []string{"yes", "n", "1e3", "0644", "12:30", "null", "", "a, b=c", "$(id) `id`", "a\n---\nb", " \t\n", "\u007f\u0085\u2028😀", "<<", "2024-01-02"} {
		texts[fmt.Sprint("k", i)] = text
	}
	texts["on"] = "key"
	set := mustLoad(t, manifest.Options{}, manifest.Helm(chartOf(t, dataOf+"{{ range $k, $v := .Values }}{{ quote $k }}: {{ quote $v }}\n  {{ end }}", texts)))
	assert.Equal(t, texts, at(set.Objects[0], "data"))
}

func TestAMissingProgramSaysHowToInstallIt(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := manifest.Load(manifest.Options{}, manifest.Helm(manifest.Chart{Ref: "chart", Release: "a"}), manifest.Kustomize("overlay"))
	assert.ErrorContains(t, err, "chart: helm is not on PATH; install it")
	assert.ErrorContains(t, err, "overlay: neither kustomize nor kubectl is on PATH; install one")
}

func TestKustomizeOrElseKubectl(t *testing.T) {
	dir := t.TempDir()
	testbed.WriteFile(t, filepath.Join(dir, "kustomization.yaml"), "configMapGenerator: [{name: settings, literals: [a=b]}]")
	paths := []string{testbed.Tool(t, "kustomize"), testbed.Tool(t, "kubectl")}
	testbed.Setenv(t)
	for _, path := range paths {
		alone := t.TempDir()
		require.NoError(t, os.Symlink(path, filepath.Join(alone, filepath.Base(path))))
		t.Setenv("PATH", alone)
		assert.Equal(t, []string{"settings-4h2mbtbbt6:"}, dependencies(mustLoad(t, manifest.Options{}, manifest.Kustomize(dir, "--enable-helm"))))
		_, err := manifest.Load(manifest.Options{}, manifest.Kustomize(alone))
		assert.ErrorContains(t, err, filepath.Base(path)+" failed: ")
		assert.ErrorContains(t, err, "unable to find one of 'kustomization.yaml'")
	}
}

func TestANamespaceMayBeAReference(t *testing.T) {
	app, stack := newStack(t)
	namespace := namespacev1.NewNamespaceV1(stack, new("shop"), &namespacev1.NamespaceV1Config{Metadata: &meta.ClusterMetadata{Name: new("shop")}})
	variable := cdktf.NewTerraformVariable(stack, new("team"), &cdktf.TerraformVariableConfig{})
	text := configMap("typed", "") + "\n---\n{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: untyped}}\n---\n" +
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: placed, namespace: own}}"
	for _, reference := range []string{*namespace.Metadata().Name(), "team-" + *variable.StringValue()} {
		set, err := loadText(manifest.Options{Namespace: reference}, text)
		require.NoError(t, err)
		set.Objects = slices.DeleteFunc(set.Objects, func(o *manifest.Object) bool { return o.Name == "placed" && strings.HasPrefix(reference, "team") })
		set.AddTo(stack)
	}
	resources, got := synthesized(t, app), map[string]any{}
	for id, resource := range resources["kubernetes_config_map_v1"] {
		got[id] = resource["metadata"].(values)["namespace"]
	}
	for id, resource := range resources["kubernetes_manifest"] {
		got[id] = resource["manifest"].(values)["metadata"].(values)["namespace"]
	}
	const made = "${kubernetes_namespace_v1.shop.metadata[0].name}"
	assert.Equal(t, map[string]any{
		"configmap_own_placed": "own", "configmap_shop_typed": made, "lease_shop_untyped": made,
		"configmap_reference-efe9_typed": "team-${var.team}", "lease_reference-efe9_untyped": "team-${var.team}",
	}, got, "a changed id would replace users' resources")
}
