package kube

import (
	"reflect"
	"slices"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/core/bridge"
	"github.com/kubesynth/kubesynth/internal/core/bridge/resolvable"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// create makes the object's resource.
func create[Config any, Resource cdktf.TerraformElement](o *object, constructor func(constructs.Construct, *string, Config) Resource, base Config) Object[Config, Resource] {
	o.base = base
	if o.cluster.provider != nil {
		*fieldOf[cdktf.TerraformProvider](base, "Provider") = o.cluster.provider
	}
	id := o.cluster.idOf(o)
	resource := constructor(o.cluster.scope, &id, o.firstConfig().(Config))
	resolvable.Serially(func() { resource.OverrideLogicalId(&id) })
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

// firstConfig is the config of an object that has no edits yet.
func (o *object) firstConfig() any {
	config, stages := o.build(copyOf(o.base), nil)
	o.stages = stages
	return config
}

// build applies edits to a copy of base. It reads nothing that the lock guards.
func (o *object) build(base any, edits []edit) (config any, stages []any) {
	config, stages = copyOf(base), []any{base}
	for _, e := range edits {
		e.change(config)
		stages = append(stages, copyOf(config))
	}
	if o.finish != nil {
		o.finish(config)
	}
	return config, stages
}

// sendConfig builds the config again, and gives it to the resource unless a later one has overtaken it.
func (o *object) sendConfig() {
	handles.Lock()
	o.builds++
	number, base, edits := o.builds, copyOf(o.base), o.edits
	handles.Unlock()

	config, stages := o.build(base, edits)

	handles.Lock()
	defer handles.Unlock()
	if number > o.sent {
		o.sent, o.stages = number, stages
		o.construct.Reconfigure(config)
	}
}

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
