package render_test

import (
	"bytes"
	"encoding/json"
	"io"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/kubesynth/kubesynth/internal/cli/render"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/load/stacks"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

func run(t *testing.T, configuration []byte, reveal bool) (stdout, stderr string) {
	dir := t.TempDir()
	testbed.WriteFile(t, filepath.Join(dir, "manifest.json"), `{"stacks": {"shop": {"synthesizedStackPath": "cdk.tf.json"}}}`)
	testbed.WriteFile(t, filepath.Join(dir, "cdk.tf.json"), string(configuration))
	var out, notices bytes.Buffer
	require.NoError(t, render.Run(stacks.Source{Output: dir, Reveal: reveal}, &out, &notices))
	return out.String(), notices.String()
}

func fromYAML(t *testing.T, text string) []byte {
	converted, err := yaml.YAMLToJSON([]byte(text))
	require.NoError(t, err)
	return converted
}

func TestOrderMarksAndNotices(t *testing.T) {
	stdout, stderr := run(t, fromYAML(t, `
module: {database: {source: ./database}}
resource:
  kubernetes_config_map_v1:
    settings: {count: 2, metadata: {generate_name: web-}, data: {url: "https://${var.host}", script: "set -e\nrun\n", debug: "no"}}
  kubernetes_labels:
    node: {api_version: v1, kind: Node, metadata: {name: a}, labels: {a: b}}
  kubernetes_manifest:
    file: {manifest: "${yamldecode(file(var.path))}"}
    order: {manifest: {apiVersion: example.com/v1, kind: Order, spec: {serial: "${9007199254740993}", count: 1000000}}}
  kubernetes_namespace_v1:
    shop: {metadata: {name: shop}}`), false)
	assert.Equal(t, `---
# Source: kubernetes_namespace_v1.shop
apiVersion: v1
kind: Namespace
metadata:
  name: shop
---
# Source: kubernetes_config_map_v1.settings
apiVersion: v1
kind: ConfigMap
metadata:
  namespace: default
  annotations:
    has masked or unknown values: this key is invalid, so that the API server refuses the object
  generateName: web-
data:
  debug: "no"
  script: |
    set -e
    run
  url: '(known after apply: https://${var.host})'
immutable: false
---
# Source: kubernetes_manifest.order
apiVersion: example.com/v1
kind: Order
spec:
  count: 1000000
  serial: 9007199254740993
`, stdout)
	assert.Equal(t, `notice: kubernetes_config_map_v1.settings: values that only Terraform knows are marked "(known after apply)", so a server refuses the object; pass --plan FILE for what a plan knows
notice: kubernetes_manifest.file: left out, since apiVersion and kind are unknown; pass --plan FILE for what a plan knows
notice: kubernetes_config_map_v1.settings: shown once, whatever count or for_each says; pass --plan FILE for what a plan knows
notice: module.database: the objects of modules are left out; pass --plan FILE for what a plan knows
notice: kubernetes_labels.node: left out, since it changes an object that is not certainly one of these
notice: kubernetes_config_map_v1.settings: the server chooses the name, so use "kubectl create" in place of "kubectl apply"
`, stderr)
}

func TestSecretsAreMaskedInEveryForm(t *testing.T) {
	configuration := fromYAML(t, `
resource:
  kubernetes_secret:
    typed: {metadata: {name: typed}, data: {a: hunter2, b: "${upper(\"hunter2\")}"}, binary_data: {c: hunter22}}
    write_only: {metadata: {name: write-only}, data_wo: {a: hunter2}, data_wo_revision: 1}
  kubernetes_secret_v1_data:
    patch: {metadata: {name: typed}, data: {d: hunter2}}
  kubernetes_config_map_v1:
    copy: {data: {a: "${kubernetes_secret.typed.data.a}", b: "${sensitive(\"hunter2\")}"}}
  kubernetes_manifest:
    secret:
      manifest:
        apiVersion: v1
        kind: Secret
        metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: hunter2}}
        data: {a: hunter22}
        stringData: "${jsondecode(\"hunter2\")}"
    decoded: {manifest: "${yamldecode(\"hunter2\")}"}`)
	stdout, stderr := run(t, configuration, false)
	assert.NotContains(t, stdout+stderr, "hunter2")
	assert.Contains(t, stdout, "data:\n  c: KG1hc2tlZCk= # (masked)\nstringData:\n  a: (masked)\n  b: (masked)\n  d: (masked)\n")
	assert.Contains(t, stderr, "pass --show-secrets")

	stdout, stderr = run(t, configuration, true)
	assert.Contains(t, stdout, "data:\n  c: hunter22\nstringData:\n  a: hunter2\n  b: (known after apply)\n  d: hunter2\n")
	assert.NotContains(t, stderr, "masked")
}

func TestTextIsShownInTheFormThatTerraformSends(t *testing.T) {
	stdout, _ := run(t, []byte(`{"resource": {"kubernetes_config_map_v1": {"a": {"data": {"a": "caf\u0065\u0301"}}}}}`), false)
	assert.Contains(t, stdout, "a: caf\u00e9\n")
}

func TestTextStaysText(t *testing.T) {
	pieces := strings.Split("a|y|No|null|~|<<|=|1|0x1F|1e3|1_0|12:30|2001-01-01|.inf|5m|-|--a|---|...|#|: |:| |\t|\n|\n|\n|\r|\"|'|\\|${a}|%{|{|[|&|*|!|>|é|\u2028|\u0085|\u00a0|\ufeff|\x00|\x7f|😀", "|")
	random := rand.New(rand.NewPCG(13, 2))
	text := func() (joined string) {
		for range random.IntN(6) {
			joined += pieces[random.IntN(len(pieces))]
		}
		return joined
	}
	want, written := map[string]any{}, map[string]any{}
	for range 5000 {
		key, value := text(), text()
		want[key], written[tokens.Literal(key)] = []any{value}, []any{tokens.Literal(value)}
	}
	manifest := map[string]any{"apiVersion": "example.com/v1", "kind": "Texts", "spec": written}
	configuration, err := json.Marshal(map[string]any{"resource": map[string]any{"kubernetes_manifest": map[string]any{"a\nb: c": map[string]any{"manifest": manifest}}}})
	require.NoError(t, err)
	stdout, _ := run(t, configuration, false)

	var got struct {
		APIVersion, Kind string
		Spec             map[string]any
	}
	require.NoError(t, yaml.UnmarshalStrict([]byte(stdout), &got))
	require.Len(t, got.Spec, len(want))
	for key, value := range want {
		require.Equal(t, value, got.Spec[key], "%q", key)
	}
}

// misfit returns JSON that has a block's names, and often the wrong types.
func misfit(block *fields.Block, random *rand.Rand) any {
	leaves := []any{nil, "", "a", "Secret", "${var.a}", "${kubernetes_pod.a.spec[0].container[0].name}", 1, true, []any{}, []any{nil, "a"}, map[string]any{"a": []any{1}}}
	switch choice := random.IntN(8); {
	case block == nil || choice == 0:
		return leaves[random.IntN(len(leaves))]
	case choice == 1:
		return []any{misfit(block, random), misfit(block, random)}
	}
	body := map[string]any{"dynamic": misfit(nil, random)}
	for _, field := range block.Config.Fields {
		if random.IntN(len(block.Config.Fields)) < 5 {
			body[field.Name] = misfit(block.Field(field.Name).Child, random)
		}
	}
	return body
}

func TestValuesOfTheWrongTypeStillGiveYAML(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 3))
	for range 15 {
		resources, changes := map[string]any{}, []any{}
		for _, resource := range fields.Resources {
			body, _ := misfit(resource.Root(), random).(map[string]any)
			resources[resource.Type] = map[string]any{"a": body}
			changes = append(changes, map[string]any{"type": resource.Type, "mode": "managed", "change": map[string]any{
				"after": body, "after_unknown": misfit(resource.Root(), random), "after_sensitive": misfit(resource.Root(), random),
			}})
		}
		configuration, err := json.Marshal(map[string]any{"resource": resources})
		require.NoError(t, err)
		stdout, _ := run(t, configuration, true)
		plan, err := json.Marshal(map[string]any{"format_version": "1.2", "resource_changes": changes})
		require.NoError(t, err)
		out := bytes.NewBufferString(stdout)
		require.NoError(t, render.Run(stacks.Source{Plan: "-", Stdin: bytes.NewReader(plan)}, out, io.Discard))
		for document := range strings.SplitSeq(out.String()[len("---\n"):], "\n---\n") {
			var object struct{ Kind string }
			require.NoError(t, yaml.Unmarshal([]byte(document), &object))
			require.NotEmpty(t, object.Kind)
		}
	}
}
