package tf_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/clusterrole"
	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/podv1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/kubernetes/rbac"
	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
)

func TestMain(m *testing.M) {
	defer jsii.Close()
	m.Run()
}

// program is an app with one stack, "main".
type program struct {
	t     *testing.T
	app   cdktf.App
	stack cdktf.TerraformStack
}

func newProgram(t *testing.T) *program {
	p := &program{t: t, app: cdktf.NewApp(&cdktf.AppConfig{Outdir: new(t.TempDir())})}
	p.stack = p.addStack("main")
	return p
}

func (p *program) addStack(name string) cdktf.TerraformStack {
	stack := cdktf.NewTerraformStack(p.app, &name)
	cdktf.NewLocalBackend(stack, &cdktf.LocalBackendConfig{Path: new(name + ".tfstate")})
	provider.NewKubernetesProvider(stack, new("kubernetes"), nil)
	return stack
}

func (p *program) path(stack string) string {
	return filepath.Join(*p.app.Outdir(), "stacks", stack, "cdk.tf.json")
}

func (p *program) file(stack string) string {
	content, err := os.ReadFile(p.path(stack))
	require.NoError(p.t, err)
	return string(content)
}

// synth returns the JSON of the stack "main".
func (p *program) synth() any {
	p.t.Helper()
	require.NoError(p.t, tf.Synth(p.app))
	return parse(p.t, p.file("main"))
}

// problems returns the report of a synth that must fail.
func (p *program) problems() tf.Problems {
	p.t.Helper()
	var problems tf.Problems
	require.ErrorAs(p.t, tf.Synth(p.app), &problems)
	return problems
}

// output returns how cdktf writes a value.
func (p *program) output(value any) any {
	p.t.Helper()
	name := "output" + strconv.Itoa(len(*p.stack.Node().Children()))
	cdktf.NewTerraformOutput(p.stack, &name, &cdktf.TerraformOutputConfig{Value: value})
	return at(p.synth(), "output."+name+".value")
}

func parse(t *testing.T, text string) (data any) {
	require.NoError(t, json.Unmarshal([]byte(text), &data))
	return data
}

func encode(t *testing.T, data any) string {
	text, err := json.Marshal(data)
	require.NoError(t, err)
	return string(text)
}

// at follows a dotted path of keys and indexes. It gives nil where the path ends early.
func at(data any, path string) any {
	for step := range strings.SplitSeq(path, ".") {
		if list, ok := data.([]any); ok {
			index, _ := strconv.Atoi(step)
			data = list[index]
		} else {
			object, _ := data.(map[string]any)
			data = object[step]
		}
	}
	return data
}

// findings gives each problem as its rule and field.
func findings(problems tf.Problems) (short []string) {
	for _, problem := range problems {
		short = append(short, problem.Rule+" "+problem.Field)
	}
	return short
}

func validationFindings(t *testing.T, err error) []string {
	t.Helper()
	var problems tf.Problems
	if err != nil {
		require.ErrorAs(t, err, &problems)
	}
	return findings(problems)
}

func container(name string) *podspec.Container {
	return &podspec.Container{Name: &name, Image: new("busybox:1.36")}
}

func podConfig(containers ...*podspec.Container) *podv1.PodV1Config {
	return &podv1.PodV1Config{Metadata: &meta.Metadata{Name: new("pod")}, Spec: &podspec.PodSpec{Container: containers}}
}

func newPod(scope constructs.Construct, containers ...*podspec.Container) *podv1.PodV1 {
	return podv1.NewPodV1(scope, new("pod"), podConfig(containers...))
}

func configMap(name string, data *map[string]*string) *configmapv1.ConfigMapV1Config {
	return &configmapv1.ConfigMapV1Config{Metadata: &meta.Metadata{Name: &name}, Data: data}
}

func newConfigMap(scope constructs.Construct, name string, data *map[string]*string) *configmapv1.ConfigMapV1 {
	return configmapv1.NewConfigMapV1(scope, &name, configMap(name, data))
}

func reading(resource string) *rbac.ClusterRule {
	return &rbac.ClusterRule{ApiGroups: tf.List(""), Resources: tf.List(resource), Verbs: tf.List("get")}
}

func newRole(scope constructs.Construct, name string, rules ...*rbac.ClusterRule) *clusterrole.ClusterRole {
	return clusterrole.NewClusterRole(scope, &name, &clusterrole.ClusterRoleConfig{Metadata: &meta.ClusterMetadata{Name: &name}, Rule: rules})
}

// aspect makes a function a cdktf.IAspect.
type aspect struct{ visit func(constructs.IConstruct) }

func (a *aspect) Visit(node constructs.IConstruct) { a.visit(node) }
