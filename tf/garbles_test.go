package tf_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kubernetes/manifest"
	"github.com/kubesynth/kubesynth/tf"
)

func (p *program) variable(name string, value any) cdktf.TerraformVariable {
	return cdktf.NewTerraformVariable(p.stack, &name, &cdktf.TerraformVariableConfig{Default: value})
}

// evaluates has the real Terraform plan each expression as an output, and compares it with the value beside it.
func (p *program) evaluates(cases [][2]any) {
	for i, c := range cases {
		cdktf.NewTerraformOutput(p.stack, new(fmt.Sprint("o", i)), &cdktf.TerraformOutputConfig{Value: c[0]})
	}
	stack := p.synth()
	workspace := testbed.OpenWorkspace(p.t, testbed.Terraform, filepath.Dir(p.path("main")))
	workspace.Init()
	outputs := workspace.Plan().OutputChanges
	for i, c := range cases {
		name := fmt.Sprint("o", i)
		assert.JSONEq(p.t, encode(p.t, c[1]), encode(p.t, outputs[name].After), at(stack, "output."+name+".value"))
	}
}

func TestValuesThatCdktfWouldGarble(t *testing.T) {
	p := newProgram(t)
	n, s := p.variable("n", 7).NumberValue(), p.variable("s", "web").StringValue()
	labels := p.variable("labels", map[string]any{"app.kubernetes.io/name": "web", "apiGroups": []any{map[string]any{"innerKey": 1}}}).Value()
	choice := cdktf.Fn_Conditional(cdktf.Op_Gt(n, 1), 1, 2)
	deep := n
	for range 40 {
		deep = cdktf.Op_Add(deep, 1)
	}
	p.evaluates([][2]any{
		{fmt.Sprintf("web-%v", *n), "web-7"},
		{fmt.Sprintf("n%v.example.com", *n), "n7.example.com"},
		{fmt.Sprintf("%v-9", *n), "7-9"},
		{fmt.Sprintf("$%v, $$%v", *n, *s), "$7, $$web"},
		{fmt.Sprintf("$${HOME:-%v}", *s), "${HOME:-web}"},
		{fmt.Sprintf(`${upper("a-%v-%v")}`, *s, *n), "A-WEB-7"},
		{fmt.Sprintf(`${merge({a = 1}, {b = %v}).b + %v}`, *n, *n), 14},
		{fmt.Sprintf("\ufeffa\rb%v", *s), "\ufeffa\rbweb"},
		{cdktf.Op_Gt(n, 0), true},
		{cdktf.Op_Sub(n, 0), 7},
		{cdktf.Op_Eq(s, ""), false},
		{cdktf.Op_And(cdktf.Op_Gt(n, 1), false), false},
		{cdktf.Op_Add(choice, 10), 11},
		{cdktf.Fn_Conditional(cdktf.Fn_Conditional(true, true, false), "yes", "no"), "yes"},
		{cdktf.Fn_Lookup(cdktf.Fn_Conditional(true, map[string]any{"a": 1}, map[string]any{"a": 2}), new("a"), nil), 1},
		{cdktf.Fn_Lookup(labels, new("missing"), 0), 0},
		{cdktf.Fn_Upper(new(fmt.Sprintf("a-%v$%v", *n, *s))), "A-7$WEB"},
		{cdktf.Fn_Regex(new(`\d+`), new("web12")), "12"},
		{cdktf.Fn_Upper(cdktf.Fn_RawString(new(`c:\temp "` + *s + `" %{x}`))), `C:\TEMP "WEB" %{X}`},
		{cdktf.Fn_RawString(new("a\n\"b\" ${c}")), "a\n\"b\" ${c}"},
		{cdktf.Fn_Jsonencode([]any{`say "hi"`, nil, map[string]any{`a"b`: 1, *s: 2}}), `["say \"hi\"",null,{"a\"b":1,"web":2}]`},
		{cdktf.Fn_Jsonencode(cdktf.Token_AsAny(map[string]any{"a": s})), `{"a":"web"}`},
		{deep, 47},
		{map[string]any{"fqn": "a.b", "port": 1}, map[string]any{"fqn": "a.b", "port": 1}},
		{cdktf.TerraformIterator_FromList(tf.List(`a"b`)).Keys(), []any{`a"b`}},
		{labels, map[string]any{"app.kubernetes.io/name": "web", "apiGroups": []any{map[string]any{"innerKey": 1}}}},
		{[]any{-123456789, "String Map Token Value"}, []any{-123456789, "String Map Token Value"}},
		{tf.ValueOf(newConfigMap(p.stack, "keys", tf.Map(map[string]string{"__proto__": "a"})).Data()), map[string]any{"__proto__": "a"}},
	})
}

func TestAnOutputKeepsItsPreconditionAndDependencies(t *testing.T) {
	p := newProgram(t)
	cdktf.NewTerraformOutput(p.stack, new("it"), &cdktf.TerraformOutputConfig{
		Value: 1, DependsOn: &[]cdktf.ITerraformDependable{newConfigMap(p.stack, "first", nil)},
		Precondition: &cdktf.Precondition{Condition: cdktf.Op_Gt(p.variable("n", 0).NumberValue(), 0).ToString(), ErrorMessage: new("n is too small.")},
	})
	assert.Equal(t, []any{"kubernetes_config_map_v1.first"}, at(p.synth(), "output.it.depends_on"))
	workspace := testbed.OpenWorkspace(t, testbed.Terraform, filepath.Dir(p.path("main")))
	workspace.Init()
	_, err := workspace.Try("plan")
	assert.ErrorContains(t, err, "n is too small.")
}

func TestTheFinishedStackIsChecked(t *testing.T) {
	jsonOf := func(value any) string { return encode(t, value) }
	for name, c := range map[string]struct {
		value      func(v cdktf.TerraformVariable) any
		rule, says string
	}{
		"count":       {func(cdktf.TerraformVariable) any { return "${count.index}" }, "template-reference", "Set Count"},
		"each":        {func(cdktf.TerraformVariable) any { return "${each.key}" }, "template-reference", "Set ForEach"},
		"env":         {func(cdktf.TerraformVariable) any { return "${terraform.env}" }, "template-reference", "terraform.workspace"},
		"undeclared":  {func(cdktf.TerraformVariable) any { return "${var.missing}" }, "template-reference", "var.missing"},
		"function":    {func(cdktf.TerraformVariable) any { return `${uper("a")}` }, "template-function", `"upper"`},
		"syntax":      {func(cdktf.TerraformVariable) any { return "curl -w %{http_code}" }, "template-syntax", "tf.Literal"},
		"product":     {func(v cdktf.TerraformVariable) any { return fmt.Sprint(*v.NumberValue() * 2) }, "lost-token", "Op_Add"},
		"fixed point": {func(v cdktf.TerraformVariable) any { return fmt.Sprintf("%.0f", *v.NumberValue()) }, "lost-token", "%v"},
		"rounded":     {func(v cdktf.TerraformVariable) any { return fmt.Sprintf("%.3g", *v.NumberValue()) }, "lost-token", "%v"},
		"URL":         {func(v cdktf.TerraformVariable) any { return url.QueryEscape(*v.StringValue()) }, "lost-token", "Let Terraform"},
		"map as JSON": {func(v cdktf.TerraformVariable) any { return jsonOf(cdktf.Token_AsStringMap(v.Value(), nil)) }, "lost-token", "Fn_Jsonencode"},
		"base64": {func(v cdktf.TerraformVariable) any {
			return base64.StdEncoding.EncodeToString([]byte(*v.StringValue()))
		}, "lost-token", "Fn_Base64encode"},
		"base64 later": {func(v cdktf.TerraformVariable) any {
			return base64.StdEncoding.EncodeToString([]byte("a" + *v.StringValue()))
		}, "lost-token", "Fn_Base64encode"},
	} {
		t.Run(name, func(t *testing.T) {
			ours, theirs := newProgram(t), newProgram(t)
			newConfigMap(ours.stack, "it", &map[string]*string{"a": new(c.value(ours.variable("v", 1)).(string))})
			cdktf.NewTerraformLocal(theirs.stack, new("it"), c.value(theirs.variable("v", 1)))
			for _, p := range []*program{ours, theirs} {
				problems := p.problems()
				require.Len(t, problems, 1)
				assert.Equal(t, c.rule, problems[0].Rule)
				assert.Contains(t, problems[0].Error(), "main/it")
				assert.Contains(t, problems[0].Error(), c.says)
				assert.Equal(t, p == ours, strings.Contains(problems[0].Error(), "helpers_test.go:"))
				assert.NoFileExists(t, p.path("main"))

				tf.DisableRules(p.stack, c.rule)
				assert.NoError(t, tf.Synth(p.app))
			}
		})
	}
}

func TestWhatTerraformAcceptsPassesTheFinishedCheck(t *testing.T) {
	p := newProgram(t)
	cdktf.NewTerraformVariable(p.stack, new("v"), &cdktf.TerraformVariableConfig{Default: "${HOME}", Description: new("Like ${HOME}."), Type: new("string")})
	cdktf.NewTerraformOutput(p.stack, new("described"), &cdktf.TerraformOutputConfig{Value: "${tofu.workspace}", Description: new("%{")})
	cdktf.NewTerraformLocal(p.stack, new("l"), []any{`${convert(var.v, list(string))}`, `${provider::kubernetes::manifest_encode({})}`, "${[for a in [1] : a]}", 1e300})
	newConfigMap(p.stack, "counted", tf.Map(map[string]string{"a": "${count.index}"})).SetCount(new(2.0))
	each := newConfigMap(p.stack, "each", tf.Map(map[string]string{"a": "${each.key}"}))
	each.AddOverride(new("for_each"), map[string]any{"a": 1})
	each.AddOverride(new("lifecycle.postcondition"), []any{map[string]any{"condition": `${self.id != ""}`, "error_message": "no"}})
	p.synth()
	assert.Empty(t, p.warnings())
}

func TestWhatWouldBeLostIsAnError(t *testing.T) {
	for rule, declare := range map[string]func(p *program){
		"idle-aspect":        func(p *program) { cdktf.Aspects_Of(p.app).Add(&aspect{func(constructs.IConstruct) {}}) },
		"template-reference": func(p *program) { p.variable("b", p.variable("a", "x").StringValue()) },
		"lost-token": func(p *program) {
			cdktf.NewTerraformLocal(p.stack, new("l"), fmt.Sprintf("web-%d", int64(*p.variable("n", 1).NumberValue())))
		},
	} {
		p := newProgram(t)
		cdktf.NewTerraformLocal(p.stack, new("schema"), map[string]any{"format": "int64", "minimum": float64(math.MinInt64)})
		declare(p)
		problems := p.problems()
		require.Len(t, problems, 1)
		assert.Equal(t, rule, problems[0].Rule)
		tf.DisableRules(p.app, rule)
		assert.Empty(t, p.warnings())
	}
}

func TestAnEscapeThatMayBeMeantGetsAWarning(t *testing.T) {
	p := newProgram(t)
	cdktf.NewTerraformLocal(p.stack, new("l"), cdktf.Fn_Upper(new(`C:\temp`)))
	p.synth()
	assert.Equal(t, 1, strings.Count(strings.Join(p.warnings(), "\n"), "[function-escape]"), p.warnings())
	tf.FailOnWarnings(p.app)
	assert.Equal(t, "function-escape", p.problems()[0].Rule)
}

func TestAdviceIsInGo(t *testing.T) {
	p := newProgram(t)
	newConfigMap(p.stack, "it", nil).SetForEach(cdktf.TerraformIterator_FromMap(p.variable("v", map[string]any{"a": 1}).Value()))
	assert.ErrorContains(t, tf.Synth(p.app), "TerraformIterator_FromMap(cdktf.Token_AsAnyMap(")

	p = newProgram(t)
	manifest.NewManifest(p.stack, new("it"), &manifest.ManifestConfig{Manifest: &map[string]any{"a": encode(t, p.variable("v", nil).ListValue())}})
	assert.ErrorContains(t, tf.Synth(p.app), "Fn_Jsonencode")

	p = newProgram(t)
	cdktf.NewTerraformLocal(p.stack, new("it"), encode(t, p.variable("v", nil).ListValue()))
	assert.ErrorContains(t, tf.Synth(p.app), "main/it: Found an encoded list token string in a scalar string context")
}

func TestAPanicInAnAspectHasAPlace(t *testing.T) {
	if _, isProgram := os.LookupEnv("IS_PROGRAM"); isProgram {
		tf.Main(func(app cdktf.App) {
			stack := (&program{app: app}).addStack("main")
			settings := newConfigMap(stack, "settings", nil)
			cdktf.Aspects_Of(stack).Add(&aspect{func(node constructs.IConstruct) {
				if node == settings {
					(*settings.DataInput())["a"] = nil
				}
			}})
		})
		return
	}
	program := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	program.Env = append(os.Environ(), "IS_PROGRAM=", "CDKTF_OUTDIR="+t.TempDir(), "JSII_SILENCE_WARNING_END_OF_LIFE_NODE_VERSION=1")
	printed, _ := program.CombinedOutput()
	assert.Equal(t, 1, program.ProcessState.ExitCode())
	assert.Regexp(t, `garbles_test.go:\d+: an aspect panicked as it visited main/settings: runtime error: invalid memory address or nil pointer dereference\n$`, string(printed))
}

func TestParallelGoroutinesCanDeclareAndRun(t *testing.T) {
	var programs sync.WaitGroup
	for range 3 {
		outdir := t.TempDir()
		programs.Go(func() {
			assert.NoError(t, tf.Run(&cdktf.AppConfig{Outdir: &outdir}, func(app cdktf.App) {
				stack := (&program{app: app}).addStack("main")
				var declarations sync.WaitGroup
				for i := range 20 {
					declarations.Go(func() {
						first := newConfigMap(stack, fmt.Sprint("first", i), nil)
						first.SetImmutable(new(true))
						tf.DisableRules(first, "name")
						newConfigMap(stack, fmt.Sprint("second", i), first.Data()).SetImmutable(tf.Bool(first.Immutable()))
					})
				}
				declarations.Wait()
			}))
			text, _ := os.ReadFile(filepath.Join(outdir, "stacks", "main", "cdk.tf.json"))
			assert.Equal(t, 40, strings.Count(string(text), `"immutable"`))
		})
	}
	programs.Wait()
}

func TestTheListOfFunctionsIsTheEnginesOwn(t *testing.T) {
	names := map[string]bool{}
	for _, engine := range []testbed.Engine{testbed.Terraform, testbed.OpenTofu} {
		var metadata struct {
			Signatures map[string]any `json:"function_signatures"`
		}
		require.NoError(t, json.Unmarshal([]byte(testbed.Run(t, testbed.Command(t, "", string(engine), "metadata", "functions", "-json"))), &metadata))
		for name := range metadata.Signatures {
			names[strings.TrimPrefix(name, "core::")] = true
		}
	}
	assert.Equal(t, slices.Sorted(maps.Keys(names)), check.Functions)
}

// The time for each byte stays level.
func BenchmarkTextWithReferences(b *testing.B) {
	for _, size := range []int{1 << 17, 1 << 18, 1 << 19, 1 << 20} {
		b.Run(fmt.Sprint(size>>10, "KiB"), func(b *testing.B) {
			b.SetBytes(int64(size))
			for b.Loop() {
				require.NoError(b, tf.Run(&cdktf.AppConfig{Outdir: new(b.TempDir())}, func(app cdktf.App) {
					p := &program{app: app}
					p.stack = p.addStack("main")
					piece := strings.Repeat(`{"id": 12345, "title": "${name}", "panel": {"x": 1}},`, 20) + *p.variable("v", "x").StringValue()
					newConfigMap(p.stack, "dashboard", &map[string]*string{"json": tf.Literal(strings.Repeat(piece, size/len(piece)))})
				}))
			}
		})
	}
}
