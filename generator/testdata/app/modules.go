package main

import (
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"example.com/app/gen/echo"
	"example.com/app/gen/outer"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/tf"
)

func modules(stack cdktf.TerraformStack) {
	east := provider.NewKubernetesProvider(stack, new("east"), &provider.KubernetesProviderConfig{Alias: new("aliased")})
	providers := &[]any{east, &cdktf.TerraformModuleProvider{Provider: east, ModuleAlias: new("east")}}

	plain := echo.NewEcho(stack, new("plain"), &echo.EchoConfig{Providers: providers, Name: new("plain")})
	full := echo.NewEcho(stack, new("full"), &echo.EchoConfig{
		Providers: providers,
		DependsOn: &[]cdktf.ITerraformDependable{plain},
		Name:      plain.NameOutput().AsString(),
		Untyped:   map[string]any{"looksLike": []any{"1", "[2]", `{"a": 3}`}, "a:b": nil},
		KebabCase: 0,
		CamelCase: false,
		Dynamic:   "",
		Enabled:   new(false),
		Ratio:     new(0.1),
		Note:      new("replaced below"),
		Zones:     plain.ListOutput().AsList(),
		Range:     &echo.EchoRange{Element0: plain.SizeOutput().AsNumber(), Element1: &echo.EchoRange1{}},
		Pools: map[string]*echo.EchoPools{
			"Default Pool": {},
			"big":          {Size: new(9.0), Labels: plain.MapOfStringsOutput().AsStringMap(), Disks: []*echo.EchoPoolsDisks{{Gb: new(0.0)}}},
		},
	})
	full.SetNote(tf.Literal("a\r\n\"${b}\"\\"))
	nulls := echo.NewEcho(stack, new("nulls"), &echo.EchoConfig{
		Providers: providers, Name: new("nulls"), Enabled: tf.Bool(plain.OnOutput()),
		Note: tf.Null[*string](), Pools: tf.Null[map[string]*echo.EchoPools](),
	})

	count := cdktf.TerraformCount_Of(plain.SizeOutput().AsNumber())
	counted := echo.NewEcho(stack, new("counted"), &echo.EchoConfig{Providers: providers, Count: count, Name: new("counted"), Ratio: count.Index()})
	none := echo.NewEcho(stack, new("none"), &echo.EchoConfig{Providers: providers, Count: 0, Name: new("none")})
	names := cdktf.TerraformIterator_FromList(tf.List("left", "right"))
	each := echo.NewEcho(stack, new("each"), &echo.EchoConfig{Providers: providers, ForEach: names, Name: tf.ValueOf(names.Key()).AsString()})
	typed := outer.NewOuter(stack, new("typed"), nil)

	outputs(stack, map[string]any{
		"plain": plain.AllOutputA(), "full": full.AllOutputA(), "nulls": nulls.AllOutputA(),
		"element": cdktf.Fn_Element(plain.ListOutput(), new(1.0)),
		"counted": counted.NameOutput(),
		"second":  counted.AllOutputA().Index(1).Get("ratio"),
		"none":    none.NameOutput(),
		"each":    each.NameOutput(),
		"right":   each.ListOutput().Get("right").Index(0),
		"id":      "id=" + *typed.IdOutput(),
		"ports":   typed.PortsOutput(),
		"host":    typed.EndpointsOutput().Get(new("web")).Host(),
		"tags":    typed.EndpointsOutput().Get(new("web")).Tags(),
		"extra":   typed.EndpointsOutput().Get(new("web")).Extra().Index(0),
	})

	other := cdktf.NewTerraformStack(cdktf.App_Of(stack), new("other"))
	outer.NewOuter(other, new("after"), &outer.OuterConfig{DependsOn: &[]cdktf.ITerraformDependable{plain}})
	outputs(other, map[string]any{"element": plain.ListOutput().Index(1), "left": each.NameOutput().Get("left")})
}

func refusedInputs(stack cdktf.TerraformStack) {
	unknown := cdktf.NewTerraformVariable(stack, new("unknown"), &cdktf.TerraformVariableConfig{})
	disk := &echo.EchoPoolsDisks{Gb: unknown.NumberValue()}

	echo.NewEcho(stack, new("name"), &echo.EchoConfig{Name: new("Upper")})
	echo.NewEcho(stack, new("password"), &echo.EchoConfig{Name: new("a"), Password: new("hunter2")})
	echo.NewEcho(stack, new("ratio"), &echo.EchoConfig{Name: new("a"), Enabled: new(false)})
	echo.NewEcho(stack, new("pools"), &echo.EchoConfig{Name: new("a"), Pools: map[string]*echo.EchoPools{"p": {Disks: []*echo.EchoPoolsDisks{disk, disk, disk, disk}}}})
	echo.NewEcho(stack, new("missing"), &echo.EchoConfig{Pools: map[string]*echo.EchoPools{"p": {Disks: []*echo.EchoPoolsDisks{{}}}}})
	echo.NewEcho(stack, new("moved"), &echo.EchoConfig{Name: new("a"), Source: new("./no/such/module")})

	// None of these may raise an alarm.
	echo.NewEcho(stack, new("token"), &echo.EchoConfig{Name: new("A" + *unknown.StringValue()), Enabled: tf.Bool(unknown.Value())})
	echo.NewEcho(stack, new("overridden"), &echo.EchoConfig{Name: new("Upper")}).AddOverride(new("name"), "lower")
	echo.NewEcho(stack, new("mended"), &echo.EchoConfig{Name: new("Upper")}).SetName(new("lower"))
	tf.DisableRules(echo.NewEcho(stack, new("disabled"), &echo.EchoConfig{Name: new("Upper")}), "module-validation")
}
