package main

import (
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	untyped "github.com/kubesynth/kubesynth/kubernetes/manifest"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/kubernetes/secretv1"
	"github.com/kubesynth/kubesynth/kubernetes/secretv1data"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/tf"
	"github.com/kubesynth/kubesynth/tftest"
)

// Every planted secret starts with marker, whose length lets base64 keep it recognisable.
const marker = "hunter2hunter2x"

func inBase64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

// plant puts a text into each place that can hold a secret.
func plant(app cdktf.App, text string) cdktf.TerraformStack {
	stack := cdktf.NewTerraformStack(app, new("main"))
	data, encoded := tf.Map(map[string]string{"a": text}), tf.Map(map[string]string{"b": inBase64(text)})
	provider.NewKubernetesProvider(stack, new("kubernetes"), nil)
	provider.NewKubernetesProvider(stack, new("unused"), &provider.KubernetesProviderConfig{
		Alias: new("unused"), Password: &text, Token: &text, ClientKey: &text, ProxyUrl: new("http://me:" + text + "@127.0.0.1:1"),
		Exec: []*provider.KubernetesProviderExec{{ApiVersion: new("client.authentication.k8s.io/v1"), Command: new("true"), Args: tf.List(text), Env: data}},
	})
	secretv1.NewSecretV1(stack, new("typed"), &secretv1.SecretV1Config{Metadata: &meta.Metadata{Name: new("typed")}, Data: data, BinaryData: encoded})
	secretv1.NewSecretV1(stack, new("once"), &secretv1.SecretV1Config{Metadata: &meta.Metadata{Name: new("once")}, DataWo: data, DataWoRevision: new(1.0)})
	secretv1.NewSecretV1(stack, new("overridden"), &secretv1.SecretV1Config{Metadata: &meta.Metadata{Name: new("overridden")}}).AddOverride(new("data.a"), text)
	secretv1data.NewSecretV1Data(stack, new("patch"), &secretv1data.SecretV1DataConfig{Metadata: &secretv1data.SecretV1DataMetadata{Name: new("other")}, Data: data})
	variable := cdktf.NewTerraformVariable(stack, new("login"), &cdktf.TerraformVariableConfig{Default: text, Sensitive: new(true)})
	configmapv1.NewConfigMapV1(stack, new("derived"), &configmapv1.ConfigMapV1Config{
		Metadata: &meta.Metadata{Name: new("derived")}, Data: tf.Map(map[string]string{"a": "db://" + *variable.StringValue()}),
	})
	cdktf.NewTerraformOutput(stack, new("shown"), &cdktf.TerraformOutputConfig{Value: text, Sensitive: new(true)})
	return stack
}

// plantInManifests adds what needs a cluster at plan time.
func plantInManifests(stack cdktf.TerraformStack, text string) {
	body := func(name, value string) map[string]any {
		return map[string]any{"apiVersion": "v1", "kind": "Secret", "metadata": map[string]any{"name": name, "namespace": "default"}, "data": map[string]any{"a": value}}
	}
	encoded := text
	if !strings.Contains(text, "{") {
		encoded = inBase64(text)
	}
	untyped.NewManifest(stack, new("written"), &untyped.ManifestConfig{Manifest: body("written", encoded)})
	untyped.NewManifest(stack, new("computed"), &untyped.ManifestConfig{Manifest: cdktf.Fn_Merge(&[]any{body("computed", inBase64(text))})})
	cdktf.NewHttpBackend(stack, &cdktf.HttpBackendConfig{Address: new("http://127.0.0.1:1"), Password: &text})
}

// transcript is a test that keeps its failures.
type transcript struct {
	testing.TB
	strings.Builder
}

func (r *transcript) Errorf(format string, args ...any) { fmt.Fprintf(r, format+"\n", args...) }

func (r *transcript) Fatalf(format string, args ...any) {
	r.Errorf(format, args...)
	runtime.Goexit()
}

func TestNoSecretIsPrinted(t *testing.T) {
	check := func(t *testing.T, printed string, proofs ...string) {
		t.Helper()
		assert.NotContains(t, strings.ToLower(printed), marker)
		assert.NotContains(t, printed, inBase64(marker))
		for _, proof := range proofs {
			assert.Contains(t, printed, proof)
		}
	}
	failures := func(t *testing.T, run func(testing.TB)) string {
		r, done := &transcript{TB: t}, sync.WaitGroup{}
		done.Go(func() { run(r) })
		done.Wait()
		return r.String()
	}
	everywhere := func(text string) func(cdktf.App) {
		return func(app cdktf.App) { plantInManifests(plant(app, text), text) }
	}

	t.Run("synth", func(t *testing.T) {
		for _, text := range []string{marker + "${", "${" + marker + "}", "${" + marker + "()}", "%{" + marker + "}", marker + "${count.index}", marker + "\xff"} {
			err := tf.Run(&cdktf.AppConfig{Outdir: new(t.TempDir())}, everywhere(text))
			check(t, fmt.Sprint(err), "main/unused", "main/typed", "main/patch")
			check(t, fmt.Sprint((&provider.KubernetesProviderConfig{Password: &text}).Validate()))
		}
	})

	t.Run("tftest", func(t *testing.T) {
		golden := filepath.Join(t.TempDir(), "golden.json")
		testbed.WriteFile(t, golden, tftest.Synth(t, everywhere(marker+"-old")).JSON())
		stack := tftest.Synth(t, everywhere(marker))
		other := map[string]any{"a": marker + "-wanted", "missing": marker}
		check(t, failures(t, func(t testing.TB) {
			stack.MatchesGolden(t, golden)
			for _, blocks := range []*tftest.Blocks{&stack.Blocks, stack.Objects()} {
				for _, address := range strings.Fields(`provider terraform variable output kubernetes_secret_v1.typed kubernetes_secret_v1.once kubernetes_secret_v1_data
					kubernetes_manifest.written kubernetes_manifest.computed Secret Secret["default/written"]`) {
					blocks.Has(t, address, "something else")
					blocks.HasValue(t, address, 1)
				}
			}
			stack.Has(t, "kubernetes_secret_v1.typed", map[string]any{"data": other})
			stack.Has(t, "kubernetes_manifest.written", map[string]any{"manifest": map[string]any{"data": other}})
			stack.Has(t, "provider.kubernetes.unused", &provider.KubernetesProviderConfig{Password: new(marker + "-wanted")})
			stack.HasValue(t, "kubernetes_manifest.written.manifest.data.a", marker+"-wanted")
			stack.HasValue(t, "provider.kubernetes.unused.exec[0].args", []any{marker + "-wanted"})
			stack.HasOutput(t, "shown", marker+"-wanted")
			stack.Objects().HasValue(t, `Secret["default/typed"].data`, other)
		}), "(sensitive, changed)", "data.missing", `"name":"typed"`)
	})

	t.Run("terraform", func(t *testing.T) {
		testbed.Setenv(t)
		stack := tftest.Synth(t, func(app cdktf.App) { plant(app, marker) })
		broken := tftest.Synth(t, func(app cdktf.App) {
			stack := plant(app, marker)
			stack.AddOverride(new("resource.kubernetes_secret_v1.raw"), map[string]any{"data": []any{marker}})
			cdktf.NewTerraformLocal(stack, new("number"), "${tonumber(nonsensitive(var.login))}")
		})
		check(t, failures(t, func(t testing.TB) {
			plan := stack.Plan(t, map[string]any{"login": marker + "-given"})
			for _, address := range []string{"kubernetes_secret_v1.typed", "kubernetes_config_map_v1.derived", "output.shown"} {
				plan.Has(t, address, "something else")
			}
			broken.Validates(t)
			broken.Plan(t, nil)
		}), "kubernetes_config_map_v1.derived does not match", "validate refused", "could not plan")
	})

	t.Run("commands", func(t *testing.T) {
		outdir := t.TempDir()
		require.NoError(t, tf.Run(&cdktf.AppConfig{Outdir: &outdir}, everywhere(marker)))
		for _, command := range []string{"render", "graph"} {
			check(t, fmt.Sprint(kubesynth("", command, "--output", outdir)), "typed")
		}
	})

	t.Run("check", func(t *testing.T) {
		testbed.Setenv(t)
		for proof, fault := range map[string]any{"Secret default/typed": "sound", "could not plan": "${tonumber(nonsensitive(var.login))}"} {
			outdir := t.TempDir()
			require.NoError(t, tf.Run(&cdktf.AppConfig{Outdir: &outdir}, func(app cdktf.App) {
				stack := plant(app, marker)
				cdktf.NewLocalBackend(stack, &cdktf.LocalBackendConfig{Path: new("state")})
				cdktf.NewTerraformLocal(stack, new("value"), fault)
			}))
			check(t, fmt.Sprint(kubesynth("", "check", "--output", outdir)), proof)
		}
	})

	t.Run("YAML", func(t *testing.T) {
		const start = "apiVersion: v1\nkind: Secret\nmetadata: {name: login}\n"
		for _, rest := range []string{
			"data: {a: " + marker + "!}", "data: " + marker, "data: [" + marker + "]", "stringData: {a: [" + marker + "]}", "stringData: {a: *" + marker + "}",
			"stringData: {a: !!int " + marker + "}", "stringData: {a: \"" + marker + "\\q\"}", "stringData: {a: " + marker + ", a: " + marker + "2}",
			"stringData:\n  a: " + marker + ": x", "type: kubernetes.io/dockerconfigjson\nstringData: {.dockerconfigjson: " + marker + "}",
			"stringData: {a: \"" + marker + "e\\u0301\"}",
		} {
			check(t, kubesynth(start+rest, "convert", "-").stderr, ":")
			file := filepath.Join(t.TempDir(), "secret.yaml")
			require.NoError(t, os.WriteFile(file, []byte(start+rest), 0o600))
			set, err := manifest.Load(manifest.Options{}, manifest.Files(file))
			if err == nil {
				err = errors.Join(fmt.Errorf("%v", set.Notices), set.Objects[0].Config.Validate())
			}
			check(t, err.Error(), "secret.yaml")
		}
	})
}
