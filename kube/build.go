package kube

import (
	"reflect"
	"slices"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/core/bridge"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// create makes the object's resource.
func create[Config any, Resource cdktf.TerraformElement](o *object, constructor func(constructs.Construct, *string, Config) Resource, base Config) Object[Config, Resource] {
	o.base = base
	if o.cluster.provider != nil {
		*fieldOf[cdktf.TerraformProvider](base, "Provider") = o.cluster.provider
	}
	id := o.cluster.idOf(o)
	resource := constructor(o.cluster.scope, &id, o.build().(Config))
	resource.OverrideLogicalId(&id)
	o.adopt(resource)
	return Object[Config, Resource]{o}
}

func (o *object) adopt(resource cdktf.TerraformElement) {
	o.resource, o.construct = resource, bridge.Of(resource)
	o.construct.Origin = o.origin()
	o.construct.KeepSetters()
	for _, finding := range o.early {
		o.construct.Report(finding)
	}
	o.cluster.carryProblemsOn(o)
}

func (o *object) build() any {
	o.stages = []any{o.base}
	config := copyOf(o.base)
	for _, e := range o.edits {
		e.change(config)
		o.stages = append(o.stages, copyOf(config))
	}
	if o.finish != nil {
		o.finish(config)
	}
	return config
}

func (o *object) rebuild() { o.construct.Reconfigure(o.build()) }

func copyOf(config any) any {
	copied := tree.Clone(reflect.ValueOf(config))
	// The meta-arguments are cdktf's types, which Clone leaves shared.
	if lifecycle := copied.Elem().FieldByName("Lifecycle"); lifecycle.IsValid() && !lifecycle.IsNil() {
		own := *lifecycle.Interface().(*cdktf.TerraformResourceLifecycle)
		if own.ReplaceTriggeredBy != nil {
			own.ReplaceTriggeredBy = new(slices.Clone(*own.ReplaceTriggeredBy))
		}
		lifecycle.Set(reflect.ValueOf(&own))
	}
	if list := copied.Elem().FieldByName("DependsOn"); list.IsValid() && !list.IsNil() {
		list.Set(reflect.ValueOf(new(slices.Clone(*list.Interface().(*[]cdktf.ITerraformDependable)))))
	}
	return copied.Interface()
}
