package kube

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/bridge"
	"github.com/kubesynth/kubesynth/internal/core/bridge/resolvable"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
	"github.com/kubesynth/kubesynth/kubernetes/manifest"
)

// create makes the object's resource.
func create[Config any, Resource cdktf.TerraformElement](o *object, constructor func(constructs.Construct, *string, Config) Resource, base Config) Object[Config, Resource] {
	o.base = base
	if o.cluster.provider != nil {
		*fieldOf[cdktf.TerraformProvider](base, "Provider") = o.cluster.provider
	}
	id := o.cluster.idOf(o)
	resource := constructor(o.cluster.scope, &id, base)
	resolvable.Serially(func() { resource.OverrideLogicalId(&id) })
	o.adopt(resource)
	return Object[Config, Resource]{o}
}

func (o *object) adopt(resource cdktf.TerraformElement) {
	o.resource, o.construct = resource, bridge.Of(resource)
	o.construct.Origin = o.origin()
	o.construct.KeepSetters()
	o.construct.Refresh = func() {
		defer lock()()
		o.build()
	}
	o.cluster.app.objects = append(o.cluster.app.objects, o)
	o.rebuild()
	for _, finding := range o.early {
		o.construct.Report(finding)
	}
	o.cluster.carryProblemsOn(o)
}

// rebuild has the object's resource get a new config before that is read.
func (o *object) rebuild() {
	o.isChanged = true
	o.cluster.app.touch()
}

// build gives the resource its config, if that has changed.
func (o *object) build() {
	if !o.isChanged || o.isBuilding || o.construct == nil {
		return
	}
	o.isChanged, o.isBuilding, o.stages = false, true, nil
	defer func() { o.isBuilding = false }()
	config := o.edited(nil)
	if o.finish != nil {
		o.finish(config)
	}
	o.construct.Reconfigure(config)
}

// edited returns the config with the edits. It shows a copy of each stage to a function, which may be nil.
func (o *object) edited(show func(stage any)) any {
	if o.prepare != nil {
		o.prepare()
	}
	config, edits := copyOf(o.base), o.recorded().edits
	o.stamp(config)
	for i := 0; ; i++ {
		if show != nil {
			show(copyOf(config))
		}
		if i == len(edits) {
			return config
		}
		if failure := edits[i].run(config); failure != nil {
			cursor{argument: argument{at: edits[i].at, field: "Edit"}, object: o}.refuse(plugin.KubeArgument, "", fmt.Sprint("panics: ", failure), "Mend its function.")
		}
	}
}

type edit struct {
	at     diag.Position
	change func(config any)
}

func (e edit) run(config any) (failure any) {
	defer func() { failure = recover() }()
	unlocked(func() { e.change(config) })
	return nil
}

// stamp writes into a config what the calls of [Object] have recorded, and the labels that the object takes from others.
func (o *object) stamp(config any) {
	r := o.recorded()
	if after := slices.Concat(r.after, o.followers, o.implicitOrder()); after != nil {
		*fieldOf[*[]cdktf.ITerraformDependable](config, "DependsOn") = &after
	}
	for field, entries := range map[string]map[string]string{"Labels": o.allLabels(), "Annotations": r.annotations} {
		switch untyped, isManifest := config.(*manifest.ManifestConfig); {
		case len(entries) == 0 || resourceOfKind[o.kind] == "":
		case isManifest:
			untyped.Manifest.(body)["metadata"].(body)[strings.ToLower(field)] = *textMap(entries)
		default:
			written := fieldOf[*map[string]*string](config, "Metadata", field)
			*written = cmp.Or(*written, &map[string]*string{})
			maps.Copy(**written, *textMap(entries))
		}
	}
}

// implicitOrder has pods come after their namespace's defaults, which only a new pod gets.
func (o *object) implicitOrder() []cdktf.ITerraformDependable {
	if o.namespace == nil || o.namespace.defaults == nil || !model.MakesPods(o.kind) {
		return nil
	}
	return []cdktf.ITerraformDependable{o.namespace.defaults.resource.(cdktf.ITerraformDependable)}
}

// address returns the resource's in Terraform.
func (o *object) address() string {
	return o.construct.Type + "." + *fromCdktf(o.resource.FriendlyUniqueId)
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
