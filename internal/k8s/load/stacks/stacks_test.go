package stacks_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"

	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/load/stacks"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/sent"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

type object = map[string]any

func writeJSON(t *testing.T, path, asYAML string) {
	text, err := yaml.YAMLToJSON([]byte(asYAML))
	require.NoError(t, err)
	testbed.WriteFile(t, path, string(text))
}

func load(t *testing.T, source stacks.Source) map[string]*model.Declaration {
	app, err := stacks.Load(source)
	require.NoError(t, err)
	byName := map[string]*model.Declaration{}
	for _, d := range sent.DeclareAll(app.Resources) {
		byName[d.Address[strings.LastIndex(d.Address, ".")+1:]] = d
	}
	return byName
}

func twoStacks(t *testing.T) (dir string) {
	dir = t.TempDir()
	writeJSON(t, filepath.Join(dir, "manifest.json"), `
stacks:
  base: {synthesizedStackPath: base.json}
  shop: {synthesizedStackPath: shop.json, dependencies: [base]}`)
	writeJSON(t, filepath.Join(dir, "base.json"), `
resource:
  kubernetes_namespace_v1:
    namespace: {metadata: {name: shop, labels: {team: "${var.team}"}}}
output:
  name: {value: "${kubernetes_namespace_v1.namespace.metadata[0].name}"}
  team: {value: "${kubernetes_namespace_v1.namespace.metadata[0].labels.team}"}`)
	writeJSON(t, filepath.Join(dir, "shop.json"), `
locals: {account: "${kubernetes_service_account_v1.account.metadata[0].name}", a: "${local.b}", b: "${local.a}"}
resource:
  random_id: {other: {}}
  kubernetes_service_account_v1:
    account: {metadata: {name: "a$${b}"}}
    generated: {metadata: {generate_name: web-}}
    counted: {count: 2, provider: kubernetes.edge, metadata: {name: web}}
    last: {depends_on: [kubernetes_config_map_v1.settings], lifecycle: {ignore_changes: [image_pull_secret]}}
  kubernetes_service_v1:
    service: {spec: {port: [{port: 80}]}}
  kubernetes_secret_v1:
    secret: {data: {password: hunter2}}
  kubernetes_manifest:
    manifest: {manifest: {apiVersion: v1, kind: Secret, metadata: {name: keys}, stringData: {password: hunter2}}}
    custom: {manifest: {apiVersion: example.com/v1, kind: Gadget, metadata: {name: a}, spec: {secretName: tls}}}
  kubernetes_config_map_v1:
    settings:
      "//": {metadata: {path: shop/settings}}
      data:
        across: ${data.terraform_remote_state.cross-stack-reference-input-base.outputs.name}
        local: ${local.account}
        joined: "$${x} ${local.account}:${kubernetes_service_v1.service.spec[0].port[0].port}"
        default: ${kubernetes_service_account_v1.account.metadata[0].namespace}
        object: ${kubernetes_manifest.manifest.object.metadata.name}
        custom: ${kubernetes_manifest.custom.object.spec.secretName}
        unknownDefault: ${kubernetes_manifest.custom.object.spec.other}
        unknownSecretObject: ${kubernetes_manifest.manifest.object.stringData.password}
        unknownAcross: ${data.terraform_remote_state.cross-stack-reference-input-base.outputs.team}
        unknownCycle: ${local.a}
        unknownGenerated: ${kubernetes_service_account_v1.generated.metadata[0].name}
        unknownCounted: ${kubernetes_service_account_v1.counted[0].metadata[0].name}
        unknownComputed: ${kubernetes_service_v1.service.spec[0].cluster_ip}
        unknownSecret: ${kubernetes_secret_v1.secret.data["password"]}
        unknownSecretManifest: ${kubernetes_manifest.manifest.manifest.stringData.password}
        unknownBroken: ${local.`)
	return dir
}

func TestReferencesToLiteralsAreKnown(t *testing.T) {
	data := load(t, stacks.Source{Output: twoStacks(t), Stack: "shop"})["settings"].Body.Get("data").Data().(object)
	for key, value := range data {
		if strings.HasPrefix(key, "unknown") {
			assert.IsType(t, tree.Unknown{}, value, key)
			delete(data, key)
		}
	}
	assert.Equal(t, object{"across": "shop", "local": "a${b}", "joined": "${x} a${b}:80", "default": "default", "object": "keys", "custom": "tls"}, data)
}

func TestMetaArguments(t *testing.T) {
	all := load(t, stacks.Source{Output: twoStacks(t), AllStacks: true})
	assert.Len(t, all, 10)
	assert.Equal(t, "shop/settings", all["settings"].Subject)
	assert.Equal(t, "edge", all["counted"].Cluster)
	assert.True(t, all["counted"].Repeated)
	assert.Equal(t, [][]string{{"imagePullSecrets"}}, all["last"].Ignored)

	assert.True(t, all["last"].Follows(all["account"].Resource), "through depends_on, a reference and a local")
	assert.False(t, all["account"].Follows(all["settings"].Resource))
	assert.True(t, all["account"].Follows(all["namespace"].Resource))
	assert.False(t, all["namespace"].Follows(all["account"].Resource))
}

func TestFindingTheStack(t *testing.T) {
	failure := func(source stacks.Source) string {
		_, err := stacks.Load(source)
		require.Error(t, err)
		return err.Error()
	}
	dir := twoStacks(t)
	assert.Equal(t, "the app has 2 stacks; name one of them: base, shop", failure(stacks.Source{Output: dir}))
	assert.Equal(t, `the app has no stack "shpo", only base, shop; did you mean "shop"?`, failure(stacks.Source{Output: dir, Stack: "shpo"}))

	t.Chdir(t.TempDir())
	assert.Contains(t, failure(stacks.Source{}), `no stack is synthesized in cdktf.out; run "cdktf synth"`)
	writeJSON(t, "cdktf.json", "output: build")
	writeJSON(t, "build/manifest.json", "stacks: {only: {synthesizedStackPath: cdk.tf}}")
	assert.Contains(t, failure(stacks.Source{}), `stack "only" is synthesized as HCL`)
	writeJSON(t, "build/manifest.json", "stacks: {only: {synthesizedStackPath: cdk.tf.json}}")
	assert.Contains(t, failure(stacks.Source{}), `run "cdktf synth" again`)
	writeJSON(t, "build/cdk.tf.json", "resource: {kubernetes_namespace: {namespace: {}}}")
	assert.Len(t, load(t, stacks.Source{}), 1)
}

func TestFilesThatAreNoPlan(t *testing.T) {
	for text, cause := range map[string]string{
		"":                                             "is empty",
		"PK\x03\x04\x14\x00":                           "is a binary plan",
		`{"@level":"info"}` + "\n{}":                   "is the log that",
		`{"version": 4, "lineage": "a"}`:               "is a state, not a plan",
		`{"format_version":"1.0","values":{}}`:         "is a state, not a plan",
		`{"resource": {}}`:                             "is a configuration, not a plan",
		`{"planned_values": {"a": "hunter2`:            "is cut off",
		"\nhunter2 will be created":                    ":2: this is not valid JSON",
		`["hunter2"]`:                                  "the value has the wrong type",
		`{"planned_values":{},"errored":true}`:         "is from a plan that failed",
		`{"planned_values":{},"format_version":"2.0"}`: `has the format version "2.0"`,
	} {
		_, err := stacks.Load(stacks.Source{Plan: "-", Stdin: strings.NewReader(text)})
		require.ErrorContains(t, err, cause)
		assert.ErrorContains(t, err, "terraform show -json plan > plan.json")
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestAPlanPastTheLimit(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads 256 MiB")
	}
	path := filepath.Join(t.TempDir(), "plan.json")
	testbed.WriteFile(t, path, "")
	require.NoError(t, os.Truncate(path, 257<<20))
	_, err := stacks.Load(stacks.Source{Plan: path})
	assert.ErrorContains(t, err, "is larger than the limit of 256 MiB")
}

func TestARealPlan(t *testing.T) {
	workspace := testbed.NewWorkspace(t, testbed.Terraform)
	workspace.Require(testbed.Kubernetes)
	workspace.Write("main.tf", `
provider "kubernetes" { alias = "edge" }
variable "password" {
  default   = "hunter2"
  sensitive = true
}
variable "none" { default = null }
resource "terraform_data" "later" {}
module "team" {
  for_each  = toset(["a.b"])
  source    = "./team"
  providers = { kubernetes = kubernetes.edge }
}
resource "kubernetes_pod_v1" "pod" {
  metadata {
    name   = "pod-${terraform_data.later.id}"
  }
  spec {
    container {
      name              = "app"
      image             = terraform_data.later.id
      image_pull_policy = var.none
      args              = ["$${HOME}", var.password]
      dynamic "env" {
        for_each = split(",", terraform_data.later.id)
        content { name = env.value }
      }
    }
  }
}
resource "kubernetes_secret_v1" "secret" {
  metadata { name = "secret" }
  data = { password = "hunter2" }
}`)
	workspace.Write("team/main.tf", `
terraform {
  required_providers { kubernetes = { source = "hashicorp/kubernetes" } }
}
resource "kubernetes_service" "web" {
  for_each = { x = 80 }
  metadata { generate_name = "${each.key}-" }
  spec {
    dynamic "port" {
      for_each = [each.value]
      content { port = port.value }
    }
  }
}`)
	workspace.Init()
	workspace.Run("plan", "-out=plan")
	// PowerShell saves it so.
	text, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(workspace.Run("show", "-json", "plan"))
	require.NoError(t, err)
	workspace.Write("plan.json", text)
	source := stacks.Source{Plan: filepath.Join(workspace.Dir, "plan.json")}

	all := load(t, source)
	service := all[`web["x"]`]
	assert.Equal(t, `module.team["a.b"].kubernetes_service.web["x"]`, service.Address)
	assert.Equal(t, "edge", service.Cluster)
	assert.Equal(t, object{
		"apiVersion": "v1", "kind": "Service", "metadata": object{"generateName": "x-", "namespace": "default"},
		"spec": object{"type": "ClusterIP", "sessionAffinity": "None", "ports": []any{object{"port": 80.0, "protocol": "TCP"}}},
	}, service.Body.Data())

	assert.Equal(t, tree.Unknown{}, all["pod"].Body.Get("metadata", "name").Data())
	assert.Equal(t, []any{object{
		"name": "app", "image": tree.Unknown{}, "args": []any{"${HOME}", tree.Unknown{Sensitive: true}},
		"env": tree.Unknown{}, "terminationMessagePath": "/dev/termination-log",
	}}, all["pod"].Body.Get("spec", "containers").Data())

	assert.Equal(t, object{"password": tree.Unknown{Sensitive: true}}, all["secret"].Body.Get("stringData").Data())
	source.Reveal = true
	assert.Equal(t, object{"password": "hunter2"}, load(t, source)["secret"].Body.Get("stringData").Data())
}
