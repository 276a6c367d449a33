package manifest_test

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/tf"
)

func TestAReleasesValuesArriveExactly(t *testing.T) {
	useHelm(t)
	testbed.Mirror(t, testbed.Helm)
	cluster := testbed.StartCluster(t)
	const secret = "hunter2, {a}\\\n\tb"
	chart := chartOf(t, dataOf+`all: {{ toJson .Values.all | quote }}
  numbers: "{{ .Values.all.ms }} {{ .Values.wide }} {{ .Values.number }}"
  computed: {{ sha256sum .Values.secret }} {{ eq .Values.mode "fast" }}`, nil)
	testbed.WriteFile(t, filepath.Join(chart.Ref, "values.yaml"), "all: {dropped: 1}")
	testbed.WriteFile(t, filepath.Join(chart.Ref, "templates", "NOTES.txt"), "{{ .Values.secret }}")
	for name, engine := range map[string]testbed.Engine{"json": testbed.Terraform, "hcl": testbed.OpenTofu} {
		dir := t.TempDir()
		synth := func(last string) {
			require.NoError(t, tf.Run(&cdktf.AppConfig{Outdir: &dir, HclOutput: new(name == "hcl")}, func(app cdktf.App) {
				stack := kube.NewStack(app, "main")
				cdktf.NewLocalBackend(stack, &cdktf.LocalBackendConfig{Path: new(filepath.Join(dir, "state"))})
				variable := func(id string, value any) cdktf.TerraformVariable {
					return cdktf.NewTerraformVariable(stack, &id, &cdktf.TerraformVariableConfig{Default: value})
				}
				chart.Namespace, chart.Flags = name, []string{"--create-namespace"}
				chart.Values = values{
					"secret": stack.SensitiveVariable("secret"), "mode": variable("mode", "fast").StringValue(), "number": variable("number", 30000000).NumberValue(),
					"wide": int64(1)<<62 + 1,
					"all": values{
						"dropped": nil, "ms": 21600000, "texts": []any{"yes", "${var.mode} %{if}", "\ta\n  b\n", "e\u0301", last},
						"flag": variable("flag", false).BooleanValue(), "list": variable("list", []string{"1", "b"}).ListValue(),
						"map": variable("map", values{"a.b": 1}).Value(), "mixed": []any{1, "${x}-" + *variable("part", "007").StringValue()},
					},
				}
				manifest.NewRelease(stack, chart)
			}))
		}
		synth("first")
		workspace := testbed.OpenWorkspace(t, engine, filepath.Join(dir, "stacks", "main"))
		workspace.Connect(cluster)
		workspace.Env = append(workspace.Env, "TF_VAR_secret="+secret)
		workspace.Init()
		printed := workspace.Run("apply", "-auto-approve")
		assert.Empty(t, testbed.Changes(workspace.Plan()))
		synth("second")
		printed += workspace.Run("apply", "-auto-approve")

		data := func(key string) string {
			return cluster.Kubectl(t, "get", "configmap/it", "--namespace="+name, "-o", "jsonpath={.data."+key+"}")
		}
		assert.JSONEq(t, `{"ms": 21600000, "texts": ["yes", "${var.mode} %{if}", "\ta\n  b\n", "e\u0301", "second"],
			"flag": false, "list": ["1", "b"], "map": {"a.b": 1}, "mixed": [1, "${x}-007"]}`, data("all"))
		assert.Equal(t, "21600000 "+strconv.FormatInt(1<<62+1, 10)+" 30000000", data("numbers"))
		assert.Equal(t, fmt.Sprintf("%x true", sha256.Sum256([]byte(secret))), data("computed"))
		assert.NotContains(t, printed+workspace.Run("destroy", "-auto-approve"), "hunter2")
	}
}
