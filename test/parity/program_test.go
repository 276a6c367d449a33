package parity

import (
	"reflect"
	"slices"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/clusterrole"
	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
	"github.com/kubesynth/kubesynth/kubernetes/namespacev1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/tf"
)

// A program is a list of declarations. This file runs one on our bindings, and
// testdata/official.js does the same on the official ones.

// declaration is one construct, and what is done with it.
type declaration struct {
	Subject string `json:"subject"`
	// Scopes are the ids of the constructs between the stack and this one.
	Scopes []string `json:"scopes"`
	ID     string   `json:"id"`
	Config object   `json:"config"`
	// Meta names entries of the app's metaArguments.
	Meta  []string `json:"meta"`
	Steps []step   `json:"steps"`
}

// step follows a path of getters and indexes from a construct, and acts on its last member.
type step struct {
	Action action `json:"action"`
	Path   []any  `json:"path"`
	Values []any  `json:"values"`
}

type action string

const (
	call action = "call"
	set  action = "set"
	// read notes a configured value.
	read action = "read"
	// refer puts a reference into an output, and export into one of another stack.
	refer  action = "refer"
	export action = "export"
)

// programRun is an app that is running a program.
type programRun struct {
	main, other   cdktf.TerraformStack
	tokens        object
	metaArguments map[string]object

	// readings are the results of the read steps, by the id of their declaration.
	readings   map[string][]any
	references map[action]map[string][]any
}

func newProgramRun(app cdktf.App) *programRun {
	run := &programRun{
		main: newStack(app, "main"), other: newStack(app, "other"),
		readings: map[string][]any{}, references: map[action]map[string][]any{refer: {}, export: {}},
	}
	fixtures := func(stack cdktf.TerraformStack) *namespacev1.NamespaceV1 {
		provider.NewKubernetesProvider(stack, new("default"), &provider.KubernetesProviderConfig{VersionConstraint: &testbed.LegacyKubernetes.Version})
		return namespacev1.NewNamespaceV1(stack, new("base"), &namespacev1.NamespaceV1Config{Metadata: &meta.ClusterMetadata{Name: new("base")}})
	}
	base, foreign := fixtures(run.main), fixtures(run.other)
	aliased := provider.NewKubernetesProvider(run.main, new("aliased"), &provider.KubernetesProviderConfig{
		Alias: new("aliased"), VersionConstraint: &testbed.LegacyKubernetes.Version,
	})
	variable := cdktf.NewTerraformVariable(run.main, new("input"), &cdktf.TerraformVariableConfig{})
	role := clusterrole.NewClusterRole(run.main, new("role"), &clusterrole.ClusterRoleConfig{Metadata: &meta.ClusterMetadata{}})
	clusterrole.ClusterRole_GenerateConfigForImport(run.main, new("generated"), new("admin"), aliased)

	run.tokens = object{
		"rules":        tf.Expr[[]*clusterrole.ClusterRoleRule](variable.Value()),
		"string":       variable.StringValue(),
		"stringInText": new("a-" + *variable.StringValue() + "-b"),
		"numberInText": new("port " + *cdktf.Token_AsString(variable.NumberValue(), nil)),
		"function":     cdktf.Fn_Upper(variable.StringValue()),
		"attribute":    base.Metadata().Name(),
		"number":       variable.NumberValue(),
		"bool":         tf.Bool(variable.BooleanValue()),
		"list":         variable.ListValue(),
		"numberList":   cdktf.Token_AsNumberList(variable.Value()),
		"map":          base.Metadata().Labels(),
		"provider":     aliased,
	}
	run.metaArguments = map[string]object{
		"count":            {"Count": 2},
		"countToken":       {"Count": variable.NumberValue()},
		"countObject":      {"Count": cdktf.TerraformCount_Of(variable.NumberValue())},
		"forEach":          {"ForEach": cdktf.TerraformIterator_FromList(variable.ListValue())},
		"forEachBlock":     {"ForEach": role.Rule().AllWithMapKey(new("verbs"))},
		"dependsOn":        {"DependsOn": &[]cdktf.ITerraformDependable{base}},
		"dependsOnForeign": {"DependsOn": &[]cdktf.ITerraformDependable{foreign}},
		"provider":         {"Provider": aliased},
		"replacedWith":     {"Lifecycle": &cdktf.TerraformResourceLifecycle{ReplaceTriggeredBy: &[]any{base}}},
		"lifecycle": {"Lifecycle": &cdktf.TerraformResourceLifecycle{
			CreateBeforeDestroy: new(true),
			IgnoreChanges:       tf.List("metadata[0].labels"),
			ReplaceTriggeredBy:  &[]any{"kubernetes_namespace_v1.base"},
			Precondition:        &[]*cdktf.Precondition{{Condition: new("${true}"), ErrorMessage: new("Never.")}},
		}},
		"provisioners": {
			"Connection":   &cdktf.SSHProvisionerConnection{Type: new("ssh"), Host: variable.StringValue()},
			"Provisioners": &[]any{&cdktf.LocalExecProvisioner{Type: new("local-exec"), Command: new("true"), WorkingDir: new(".")}},
		},
	}
	return run
}

var nulls = map[reflect.Type]func() any{}

func addNull[T any]() { nulls[reflect.TypeFor[T]()] = func() any { return tf.Null[T]() } }

func init() {
	addNull[any]()
	addNull[*string]()
	addNull[*float64]()
	addNull[*bool]()
	addNull[*[]*string]()
	addNull[*[]*float64]()
	addNull[*map[string]*string]()
}

func (run *programRun) resolve(t token, goType reflect.Type) any {
	if t.Name == "null" {
		return nulls[goType]()
	}
	return run.tokens[t.Name]
}

// create makes the construct, and leaves its steps to perform.
func (run *programRun) create(d *declaration) reflect.Value {
	s := subjects[slices.IndexFunc(subjects, func(s subject) bool { return s.String() == d.Subject })]
	config := typed(d.Config, s.configType(), run.resolve)
	for _, name := range d.Meta {
		for field, value := range run.metaArguments[name] {
			config.Elem().FieldByName(field).Set(reflect.ValueOf(value))
		}
	}
	if provider, ok := config.Interface().(*provider.KubernetesProviderConfig); ok {
		provider.VersionConstraint = &testbed.LegacyKubernetes.Version
	}
	var scope constructs.Construct = run.main
	for _, id := range d.Scopes {
		if existing := scope.Node().TryFindChild(&id); existing != nil {
			scope = existing.(constructs.Construct)
		} else {
			scope = constructs.NewConstruct(scope, &id)
		}
	}
	return reflect.ValueOf(s.create(scope, &d.ID, config.Interface()))
}

func (run *programRun) perform(d *declaration, construct reflect.Value, s step) {
	switch last := len(s.Path) - 1; s.Action {
	case call:
		run.invoke(run.follow(construct, s.Path[:last]), goName(s.Path[last].(string)), s.Values...)
	case set:
		run.invoke(run.follow(construct, s.Path[:last]), "Set"+goName(s.Path[last].(string)), s.Values...)
	case read:
		run.readings[d.ID] = append(run.readings[d.ID], untyped(run.follow(construct, s.Path)))
	default:
		run.references[s.Action][d.ID] = append(run.references[s.Action][d.ID], run.follow(construct, s.Path).Interface())
	}
}

// lookup is the step of a path that reads a map's entry.
type lookup struct {
	Key string `json:"lookup"`
}

func (run *programRun) follow(holder reflect.Value, path []any) reflect.Value {
	for _, next := range path {
		switch next := next.(type) {
		case string:
			holder = run.invoke(holder, goName(next))[0]
		case lookup:
			holder = run.invoke(holder, "Lookup", next.Key)[0]
		default:
			holder = run.invoke(holder, "Get", next)[0]
		}
	}
	return holder
}

func (run *programRun) invoke(holder reflect.Value, name string, values ...any) []reflect.Value {
	method := holder.MethodByName(name)
	if !method.IsValid() {
		panic(holder.Type().String() + " has no method " + name)
	}
	arguments := make([]reflect.Value, method.Type().NumIn())
	for i := range arguments {
		parameter := method.Type().In(i)
		if arguments[i] = reflect.Zero(parameter); i < len(values) {
			arguments[i] = typed(values[i], schema.TypeOf(parameter), run.resolve)
		}
	}
	return method.Call(arguments)
}

func (run *programRun) finish() {
	cdktf.NewTerraformOutput(run.main, new("references"), &cdktf.TerraformOutputConfig{Value: run.references[refer]})
	cdktf.NewTerraformOutput(run.other, new("references"), &cdktf.TerraformOutputConfig{Value: run.references[export]})
}
