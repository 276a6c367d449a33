package render_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

func TestTheServerStoresNoMaskAndNoMark(t *testing.T) {
	stack := func(value string) []byte {
		return fromYAML(t, strings.ReplaceAll(`
resource:
  kubernetes_secret_v1:
    text: {metadata: {name: text}, data: {a: hunter2}}
    binary: {metadata: {name: binary, annotations: {a: b}}, binary_data: {a: aHVudGVyMg==}}
    write_only: {metadata: {name: write-only}, data_wo: {a: "VALUE"}, data_wo_revision: 1}
  kubernetes_config_map_v1:
    whole: {metadata: {name: whole}, data: {a: b}}
    value: {metadata: {name: value}, data: {a: "VALUE"}}
  kubernetes_manifest:
    secret: {manifest: {apiVersion: v1, kind: Secret, metadata: {name: manifest, namespace: default}, data: {a: aHVudGVyMg==}}}
    role: {manifest: {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: role, namespace: default}, rules: [{apiGroups: [""], resources: ["VALUE"], verbs: [get]}]}}`,
			"VALUE", value))
	}
	cluster := testbed.StartCluster(t)
	apply := func(configuration []byte, reveal bool, flags ...string) (refused int) {
		yaml, _ := run(t, configuration, reveal)
		cmd := testbed.Command(t, "", "kubectl", append([]string{"apply", "-f", "-"}, flags...)...)
		cmd.Env, cmd.Stdin = append(cmd.Env, cluster.Env()...), strings.NewReader(yaml)
		if _, err := testbed.Try(cmd); err != nil {
			return strings.Count(err.Error(), `Invalid value: "has masked or unknown values"`)
		}
		return 0
	}
	stored := func() string {
		return cluster.Kubectl(t, "get", "secrets,configmaps,roles", "--field-selector=metadata.name!=kube-root-ca.crt",
			"--output=jsonpath={range .items[*]}{.metadata.name}={.data.a}{.rules[0].resources[0]} {end}")
	}

	assert.Equal(t, 6, apply(stack("${var.a}"), false))
	require.Equal(t, "whole=b ", stored())

	require.Zero(t, apply(stack("pods"), true))
	const want = "binary=aHVudGVyMg== manifest=aHVudGVyMg== text=aHVudGVyMg== write-only=cG9kcw== value=pods whole=b role=pods "
	require.Equal(t, want, stored())

	assert.Equal(t, 6, apply(stack("${var.a}"), false), "an update")
	assert.Equal(t, 6, apply(stack("${sensitive(var.a)}"), false, "--server-side", "--force-conflicts"))
	assert.Equal(t, 3, apply(stack("${var.a}"), true), "with secrets shown")
	assert.Equal(t, want, stored())
}
