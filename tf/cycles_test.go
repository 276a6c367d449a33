package tf_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kube"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/tf"
)

func TestACycleOfAfterHasBothLines(t *testing.T) {
	p := &program{t: t, app: cdktf.NewApp(&cdktf.AppConfig{Outdir: new(t.TempDir())})}
	ns := kube.NewStack(p.app, "main").Namespace("shop", kube.Restricted)
	a, b := ns.ConfigMap("a", nil), ns.ConfigMap("b", nil)
	_, file, line, _ := runtime.Caller(0)
	a.After(b.Resource())
	b.After(a.Resource())

	problems := p.problems()
	require.Len(t, problems, 1)
	first, second := *a.Resource().Node().Path(), *b.Resource().Node().Path()
	assert.Equal(t, fmt.Sprintf("%[1]s:%[2]d: %[4]s: After[0] makes a cycle, which Terraform cannot order: %[4]s waits for %[5]s, which waits for %[4]s. "+
		"Remove one of these dependencies. A name given as plain text makes none. See also %[1]s:%[3]d. [dependency-cycle]", file, line+1, line+2, first, second), problems[0].Error())
	assert.NoFileExists(t, p.path("main"))
}

func TestCyclesOfReferences(t *testing.T) {
	p := newProgram(t)
	settings := newConfigMap(p.stack, "settings", nil)
	pod := newPod(p.stack, readingKey(settings.Id(), "key"))
	settings.SetData(&map[string]*string{"key": cdktf.NewTerraformLocal(p.stack, new("id"), cdktf.Fn_Upper(pod.Id())).AsString()})
	own := newConfigMap(p.stack, "own", nil)
	own.Metadata().SetNamespace(own.Metadata().Name())
	token := newConfigMap(p.stack, "token", nil)
	token.SetProvider(provider.NewKubernetesProvider(p.stack, new("east"), &provider.KubernetesProviderConfig{Alias: new("east"), Token: token.Id()}))

	problems := p.problems()
	assert.ElementsMatch(t, []string{"dependency-cycle Spec.Container[0].Env[0].ValueFrom.ConfigMapKeyRef.Name", "dependency-cycle Metadata.Namespace", "dependency-cycle Token"}, findings(problems))
	assert.ErrorContains(t, problems, "main/pod waits for main/settings, which waits for main/id, which waits for main/pod.")
	assert.ErrorContains(t, problems, "main/own: Metadata.Namespace refers to its own block")
	assert.ErrorContains(t, problems, "main/east waits for main/token, which waits for main/east.")
}

func TestModulesMayUseEachOthersOutputs(t *testing.T) {
	p := newProgram(t)
	for name, other := range map[string]string{"a": "b", "b": "a"} {
		p.stack.AddOverride(new("module."+name), map[string]any{"source": "./m", "input": "${module." + other + ".output}"})
	}
	p.synth()
	p.stack.AddOverride(new("module.a.depends_on"), []any{"module.b"})
	p.stack.AddOverride(new("module.b.count"), "${module.a.output}")
	assert.Equal(t, "dependency-cycle", p.problems()[0].Rule)
}

func TestSeededCyclesAgainstTerraform(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	condition := func(text string) any {
		return map[string]any{"postcondition": []any{map[string]any{"condition": text, "error_message": "no"}}}
	}
	ways := []func(other string) (key string, value any){
		func(other string) (string, any) { return "input", "a${" + other + ".id}" },
		func(other string) (string, any) { return "input", map[string]any{"${" + other + ".id}": 1} },
		func(other string) (string, any) {
			return "triggers_replace", `%{ if ` + other + `.id == "" }a%{ endif }`
		},
		func(other string) (string, any) { return "depends_on", []any{other} },
		func(other string) (string, any) { return "lifecycle", condition("${" + other + `.id != ""}`) },
		func(other string) (string, any) {
			return "lifecycle", map[string]any{"replace_triggered_by": []any{other}}
		},
		// These only look like a reference.
		func(other string) (string, any) { return "input", "$${" + other + ".id}" },
		func(other string) (string, any) { return "input", other + ` ${upper("` + other + `")}` },
		func(other string) (string, any) {
			return "triggers_replace", "${[for terraform_data in [] : " + other + "]}"
		},
	}
	verdicts := map[bool]int{}
	for range 30 {
		p := &program{t: t, app: cdktf.NewApp(&cdktf.AppConfig{Outdir: new(t.TempDir())})}
		p.stack = cdktf.NewTerraformStack(p.app, new("main"))
		const count = 3
		for i := range count {
			body := map[string]any{}
			for range 1 + random.IntN(2) {
				key, value := ways[random.IntN(len(ways))](fmt.Sprint("terraform_data.r", (i+1+random.IntN(count-1))%count))
				body[key] = value
			}
			p.stack.AddOverride(new(fmt.Sprint("resource.terraform_data.r", i)), body)
		}
		err := tf.Synth(p.app)
		tf.DisableRules(p.app, "dependency-cycle")
		p.synth()
		_, refusal := testbed.OpenWorkspace(t, testbed.Terraform, filepath.Dir(p.path("main"))).Try("validate")
		require.Equal(t, refusal != nil, err != nil, "%v\n%v\n%s", err, refusal, p.file("main"))
		require.Equal(t, refusal != nil, strings.Contains(fmt.Sprint(refusal), "Cycle"), refusal)
		verdicts[err == nil]++
	}
	assert.Greater(t, min(verdicts[true], verdicts[false]), 5)
}
