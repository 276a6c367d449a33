package parity

import (
	"flag"
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/tf"
)

var randomStacks = flag.Uint64("stacks", 1, "how many random apps to plan from both syntaxes")

// rounds is how many elements of each kind a random stack has.
const rounds = 12

// stackMaker fills a stack with random elements of every kind.
type stackMaker struct {
	*maker
	stack cdktf.TerraformStack
	// references are tokens for strings.
	references []string
}

// plain is for the places in which Terraform takes a string as it is.
func (m *stackMaker) plain() string { return m.awkwardText("${var.none}", "%{if}") }

func (m *stackMaker) template() string { return *tf.Literal(m.awkwardText(m.references...)) }

// message is a template that Terraform accepts as an error message, which may not be blank.
func (m *stackMaker) message() string { return *tf.Literal("Message " + m.awkwardText() + ".") }

func (m *stackMaker) data(text func() string, depth int) any {
	switch choice := m.IntN(8); {
	case choice == 0:
		return pick[any](m.maker, false, true, 0, -1.5, 1e21, "", "12", "[1]", "{}", `C:\temp`, "a\nb", "a\nb\n")
	case choice < 3 && depth > 0:
		return []any{m.data(text, depth-1), m.data(text, depth-1)}[:m.IntN(3)]
	case choice < 5 && depth > 0:
		entries := object{pick(m.maker, "value", "dynamic", "for", "//", "a.b", "1", "type"): m.data(text, depth-1)}
		for i := range m.IntN(3) {
			entries[fmt.Sprint(text(), "-", i)] = m.data(text, depth-1)
		}
		return entries
	default:
		return text()
	}
}

func (m *stackMaker) anything() any { return m.data(m.template, 2) }

func (m *stackMaker) condition(holds bool) object {
	return object{"condition": fmt.Sprintf(`${(path.module != "") == %t}`, holds), "error_message": m.message()}
}

func (m *stackMaker) resource(id string, config cdktf.DataConfig) cdktf.DataResource {
	config.Input = &object{"it": m.anything()}
	return cdktf.NewDataResource(m.stack, &id, &config)
}

func (m *stackMaker) addValues(id string) {
	text := cdktf.NewTerraformVariable(m.stack, new("text"+id), &cdktf.TerraformVariableConfig{
		Type: new("string"), Default: m.plain(), Description: new(m.plain()), Nullable: new(m.IntN(2) == 0),
	})
	text.AddValidation(&cdktf.TerraformVariableValidationConfig{Condition: cdktf.Op_Neq(text.StringValue(), "never"), ErrorMessage: new(m.message())})
	m.references = append(m.references, *text.StringValue())

	untyped := cdktf.NewTerraformVariable(m.stack, new("untyped"+id), &cdktf.TerraformVariableConfig{})
	untyped.AddOverride(new("default"), m.data(m.plain, 2)) // In a config, cdktf would change its keys.
	typed := cdktf.NewTerraformVariable(m.stack, new("typed"+id), pick(m.maker,
		&cdktf.TerraformVariableConfig{Type: new("bool"), Default: false},
		&cdktf.TerraformVariableConfig{Type: new("number"), Default: 0},
		&cdktf.TerraformVariableConfig{Type: new("list"), Default: []any{m.plain(), 1}},
		&cdktf.TerraformVariableConfig{Type: new("map"), Default: object{"a": m.plain()}},
		&cdktf.TerraformVariableConfig{Type: new("object({\na=optional(string,\"\\t$${a}\")\nb=set(number)})"), Default: object{"b": []any{2, 1}}},
	))
	local := cdktf.NewTerraformLocal(m.stack, new("local"+id), m.anything())

	cdktf.NewTerraformOutput(m.stack, new("all"+id), &cdktf.TerraformOutputConfig{Value: []any{untyped.Value(), typed.Value(), local.Expression()}})
	output := cdktf.NewTerraformOutput(m.stack, new("output"+id), &cdktf.TerraformOutputConfig{
		Value: m.anything(), Description: new(m.plain()), Sensitive: new(m.IntN(2) == 0),
	})
	output.AddOverride(new("precondition"), pick[any](m.maker, m.condition(true), []any{m.condition(true), m.condition(true)}))
	output.AddOverride(new("//"), m.plain())
}

func (m *stackMaker) addResources(id string, aliased cdktf.TerraformProvider) {
	first := m.resource("first"+id, cdktf.DataConfig{Count: m.IntN(3)})
	second := m.resource("second"+id, cdktf.DataConfig{
		ForEach:   cdktf.TerraformIterator_FromList(tf.List("a", "b")),
		DependsOn: &[]cdktf.ITerraformDependable{first},
		Lifecycle: &cdktf.TerraformResourceLifecycle{IgnoreChanges: pick[any](m.maker, "all", tf.List(`input["a b"]`)), CreateBeforeDestroy: new(true)},
	})
	second.AddOverride(new("lifecycle.postcondition"), m.condition(true))

	configMap(m.stack, "ours"+id, configmapv1.ConfigMapV1Config{Provider: aliased, Data: &map[string]*string{m.template() + ".": new(m.template())}})
	cdktf.NewTerraformResource(m.stack, new("theirs"+id), &cdktf.TerraformResourceConfig{TerraformResourceType: new("random_pet")}).
		AddOverride(new("keepers"), object{m.template(): m.template()})

	module := cdktf.NewTerraformHclModule(m.stack, new("module"+id), &cdktf.TerraformHclModuleConfig{
		Source: tf.Literal("./" + moduleFolder), SkipAssetCreationFromLocalModules: new(true),
		Variables: &object{"dynamic": object{"it": m.anything()}, "value": m.anything()},
		Providers: &[]any{&cdktf.TerraformModuleProvider{Provider: aliased, ModuleAlias: new("east")}},
		DependsOn: &[]cdktf.ITerraformDependable{first},
	})
	cdktf.NewTerraformOutput(m.stack, new("echo"+id), &cdktf.TerraformOutputConfig{Value: module.Get(new("echo"))})
}

func (m *stackMaker) addOverrides(id string) {
	add := func(path string, value any) { m.stack.AddOverride(new(path+id), value) }
	add("locals.added", m.anything())
	add("variable.added", object{"default": m.data(m.plain, 1), "//": m.plain()})
	add("output.added", object{"value": "${[local.added" + id + ", var.added" + id + "]}", "depends_on": []any{"terraform_data.first" + id}})
	add("resource.terraform_data.added", []any{object{"input": m.anything()}})
	add("resource.kubernetes_config_map_v1.added", object{"metadata": []any{object{"name": "a"}}, "data": object{"a": m.template()}})
	add("resource.kubernetes_config_map_v1.ours", object{"metadata": object{"labels": object{"a": "b"}}})
	add("check.failing", object{"assert": []any{m.condition(false), m.condition(true)}})
}

// addBase declares the resources that the stack "main" moves and forgets.
func (m *stackMaker) addBase() (exported *string) {
	m.resource("old", cdktf.DataConfig{ForEach: cdktf.TerraformIterator_FromList(tf.ValueOf([]string{`a "b"`}).AsList())})
	environment := map[string]string{"A": m.template(), "B": m.template()}
	m.resource("forgotten", cdktf.DataConfig{
		Connection: &cdktf.SSHProvisionerConnection{Type: new("ssh"), Host: new("127.0.0.1"), Password: new(m.template())}, // local-exec never opens it.
		Provisioners: &[]any{
			&cdktf.LocalExecProvisioner{Type: new("local-exec"), Command: new(`printf '%s|' "$A" > provisioned`), Environment: tf.Map(environment)},
			&cdktf.LocalExecProvisioner{Type: new("local-exec"), Command: new("printf %s \"$B\" \\\n  >> provisioned\n"), Environment: tf.Map(environment)},
		},
	})
	return cdktf.NewTerraformLocal(m.stack, new("exported"), m.template()).AsString()
}

func (m *stackMaker) addChangesOfState() {
	m.resource("moved", cdktf.DataConfig{}).MoveFromId(new(`terraform_data.old["a \"b\""]`))
	m.resource("imported", cdktf.DataConfig{}).ImportFrom(new(m.template()+"."), nil)
	m.stack.AddOverride(new("removed"), object{"from": "terraform_data.forgotten", "lifecycle": object{"destroy": false}})
}

const (
	stateFile    = `it's "$" é.tfstate`
	moduleFolder = `a "b" ${c}`
	moduleSource = `terraform {
  required_providers {
    kubernetes = { source = "hashicorp/kubernetes", configuration_aliases = [kubernetes.east] }
  }
}
variable "dynamic" {}
variable "value" {}
output "echo" { value = [var.dynamic, var.value] }
`
)

// randomApp returns the files of two stacks by their names. Both have one state, so that "main" finds what "base" applied.
func randomApp(t *testing.T, seed uint64) (base, main map[string]string) {
	testbed.Tool(t, "node")
	app := cdktf.NewApp(&cdktf.AppConfig{Outdir: new(t.TempDir()), SkipValidation: new(true), StackTraces: new(false)})
	random := newMaker(seed, 1)
	newStackMaker := func(id string) *stackMaker {
		m := &stackMaker{maker: random, stack: cdktf.NewTerraformStack(app, &id)}
		cdktf.NewLocalBackend(m.stack, &cdktf.LocalBackendConfig{Path: new(stateFile)})
		return m
	}
	first, second := newStackMaker("base"), newStackMaker("main")
	first.addValues("0")
	exported := first.addBase()

	aliased := provider.NewKubernetesProvider(second.stack, new("aliased"), &provider.KubernetesProviderConfig{Alias: new("aliased")})
	second.stack.AddOverride(new("terraform.required_version"), ">= 1.10")
	second.stack.AddOverride(new("terraform.required_providers.random"), object{"source": testbed.Random.Source()})
	second.stack.AddOverride(new("ephemeral.random_password.it"), object{"length": 8, "lifecycle": object{"postcondition": second.condition(true)}})
	second.stack.AddOverride(new("check.scoped"), object{
		"data":   object{"terraform_remote_state": object{"scoped": object{"backend": "local", "config": object{"path": stateFile}}}},
		"assert": second.condition(true),
	})
	for i := range rounds {
		second.addValues(fmt.Sprint(i))
		second.addResources(fmt.Sprint(i), aliased)
		second.addOverrides(fmt.Sprint(i))
	}
	second.addChangesOfState()
	cdktf.NewTerraformOutput(second.stack, new("from-base"), &cdktf.TerraformOutputConfig{Value: "<" + *exported + ">", Sensitive: new(true)})

	require.NoError(t, tf.Synth(app))
	files := func(m *stackMaker) map[string]string {
		written := readFile(t, *app.Outdir(), "stacks", *m.stack.Node().Id(), "cdk.tf.json")
		return map[string]string{"cdk.tf.json": testbed.WithoutGuards(t, written), "cdk.tf": cdktf.Testing_SynthHcl(m.stack, nil, nil).(string)}
	}
	return files(first), files(second)
}

func TestRandomStacksPlanTheSameFromJSONAndHCL(t *testing.T) {
	for seed := range *randomStacks {
		base, main := randomApp(t, seed)
		for _, engine := range []testbed.Engine{testbed.Terraform, testbed.OpenTofu} {
			t.Run(fmt.Sprint(engine, " ", seed), func(t *testing.T) {
				t.Parallel()
				assertFormatted(t, base["cdk.tf"]+"\n"+main["cdk.tf"])

				workspace, fromJSON := applied(t, engine, "cdk.tf.json", base)
				_, fromHCL := applied(t, engine, "cdk.tf", base)
				assertSame(t, fromJSON, fromHCL, "the outputs and what was provisioned (- JSON, + HCL)")

				workspace.Write(moduleFolder+"/main.tf", moduleSource)
				use(t, workspace, "cdk.tf", main["cdk.tf"])
				workspace.Init()
				plan := workspace.Plan()
				use(t, workspace, "cdk.tf.json", main["cdk.tf.json"])
				assertSamePlan(t, workspace.Plan(), plan)

				assert.Contains(t, testbed.Changes(plan), "forget terraform_data.forgotten")
				assert.Len(t, failedChecks(plan), rounds)
			})
		}
	}
}

// applied applies one of a stack's files, and returns what came of it.
func applied(t *testing.T, engine testbed.Engine, name string, files map[string]string) (workspace *testbed.Workspace, result any) {
	workspace = testbed.NewWorkspace(t, engine)
	use(t, workspace, name, files[name])
	workspace.Init()
	workspace.Apply()
	return workspace, []any{dig(parseJSON(t, readFile(t, workspace.Dir, stateFile)), "outputs"), readFile(t, workspace.Dir, "provisioned")}
}

func failedChecks(plan *tfjson.Plan) (failed []tfjson.CheckResultStatic) {
	for _, check := range plan.Checks {
		if check.Status == tfjson.CheckStatusFail {
			failed = append(failed, check)
		}
	}
	return failed
}
