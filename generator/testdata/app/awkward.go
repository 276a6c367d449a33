package main

import (
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"example.com/app/gen/odd/functions"
	"example.com/app/gen/odd/meta"
	"example.com/app/gen/odd/names"
	"example.com/app/gen/odd/namesconfig"
	"example.com/app/gen/odd/namesrule"
	"example.com/app/gen/odd/provider"
	"example.com/app/gen/odd/shapes"
	"github.com/kubesynth/kubesynth/tf"
)

func awkward(stack cdktf.TerraformStack) {
	odd := provider.NewOddProvider(stack, new("odd"), &provider.OddProviderConfig{
		VersionConstraintAttribute: new("its own"),
		Headers:                    tf.Map(map[string]string{"X-Trace": "on"}),
		Retry:                      []*provider.OddProviderRetry{{Limit: new(1.0)}, {}},
	})

	s := shapes.NewShapes(stack, new("s"), &shapes.ShapesConfig{
		Anything:  map[string]any{"a": []any{1, "1"}},
		Flags:     tf.List(true, false),
		Grid:      &[]*[]*float64{tf.List(1.0), tf.List[float64]()},
		Groups:    &map[string]*[]*string{"g": tf.List("m")},
		Nothing:   &shapes.ShapesNothing{},
		Pair:      &shapes.ShapesPair{Element0: new("p"), Element1: &shapes.ShapesPair1{}},
		Peers:     []*shapes.ShapesPeers{{Host: new("h")}, {Tls: &shapes.ShapesPeersTls{On: new(false)}}},
		Routes:    map[string][]*shapes.ShapesRoutes{"r": {{To: new("t")}}},
		SecretWo:  new("w"),
		One:       &shapes.ShapesOne{A: new("one")},
		Many:      []*shapes.ShapesMany{{A: new("a")}, {B: new("b")}},
		Bag:       []*shapes.ShapesBag{{A: new("bag")}},
		Keyed:     map[string]*shapes.ShapesKeyed{"k": {A: new("keyed")}},
		Single:    &shapes.ShapesSingle{A: new("single")},
		Group:     &shapes.ShapesGroup{A: new("group")},
		Ordered:   []*shapes.ShapesOrdered{{A: new("first")}, {}},
		Unordered: []*shapes.ShapesUnordered{{A: new("unordered")}},
		SetOfOne:  &shapes.ShapesSetOfOne{A: new("only")},
		Labelled:  map[string]*shapes.ShapesLabelled{"a \"b\"": {A: new("labelled")}},
		Empty:     &shapes.ShapesEmpty{},
	})
	s.Pair().SetElement2(new(true))
	s.Labelled().Get(new("added")).SetA(new("later"))

	n := names.NewNames(stack, new("n"), &names.NamesConfig{
		NodeAttribute: new("node"), Type: new("type"), ValidateAttribute: new("validate"), SetX: new("set_x"),
		FqnAttribute: new("fqn"), SetCountAttribute: new("set_count"), State: new("state"),
		ToTerraformAttribute: new("to_terraform"), FriendlyUniqueIdAttribute: new("friendly_unique_id"),
		A1: new("a1"), A1Attribute: new("a_1"),
		Rule: []*names.NamesRule{{
			Count: new(2.0), Provider: new("provider"),
			List:            []*names.NamesRuleListStructA{{A: new("list")}},
			OutputReference: []*names.NamesRuleOutputReferenceA{{B: new("output_reference")}},
		}},
		RuleList: &names.NamesRuleListStruct{C: new("rule_list")},
		Config:   &names.NamesConfigA{D: new("config")},
	})
	n.SetTfX(new("x"))
	namesrule.NewNamesRule(stack, new("r"), &namesrule.NamesRuleConfig{E: new("e")})
	namesconfig.NewNamesConfig(stack, new("c"), &namesconfig.NamesConfigConfig{F: new("f")})
	m := meta.NewMeta(stack, new("m"), &meta.MetaConfig{Count: 3, Provider: odd, DependsOn: &[]cdktf.ITerraformDependable{n}})

	zero, key := new(0.0), new("k")
	outputs(stack, map[string]any{"references": []any{
		s.Single().A(), s.Group().A(), s.Ordered().Get(zero).A(), s.Unordered().Get(zero).A(), s.SetOfOne().A(), s.Labelled().Get(key).A(),
		s.One().Made(), s.Many().Get(zero).A(), s.Bag().Get(zero).A(), s.Keyed().Get(key).A(),
		s.Pair().Element1().N(), s.Routes().Get(key).Get(zero).To(), s.Status().Get(zero).At().Element1(), s.Status().Get(zero).Notes().Lookup(key),
		s.ComputedAny().Lookup(key), tf.ValueOf(s.ComputedBools()).Index(0), s.ComputedGrid().Get(zero), s.ComputedMaps().Get(zero).Lookup(key), s.ComputedDeep(),
		n.X(), n.SetX(), n.NodeAttribute(), n.Rule().Get(zero).Count(), m.CountAttribute(), m.ProviderAttribute(),
		functions.Zero(), functions.Glue(new("-")), functions.Glue(n.Type(), new(1.0), new(2.0)),
		functions.Area(&functions.AreaBox{W: new(2.0)}, tf.List("l"), &functions.AreaString{Element0: new(true)}).Get("size"),
	}})
}
