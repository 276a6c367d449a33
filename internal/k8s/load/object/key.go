package object

import (
	"cmp"

	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// Kind returns the object's kind, without its version.
func (o *Object) Kind() model.Kind { return model.Kind{Group: o.Type.Group, Name: o.Type.Kind} }

// Key returns the object's key, with its generateName when it has no name.
func (o *Object) Key() model.Key {
	return model.Key{Kind: o.Kind(), Namespace: model.Name(o.Meta.Namespace), Name: model.Name(cmp.Or(o.Meta.Name, o.Meta.GenerateName))}
}

// String names the object for people, as in "Deployment shop/web".
func (o *Object) String() string { return o.Key().String() }

// ID returns the object's construct id, such as deployment_shop_web. It depends on this object alone.
func (o *Object) ID() string {
	if o.Rest != nil && o.Kind() != model.Definition {
		return o.Key().LongID()
	}
	return o.Key().ID()
}
