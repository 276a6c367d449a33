package object

import (
	"cmp"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// A Key tells an object from every other in a cluster.
type Key struct {
	schema.GroupKind
	Namespace, Name string
}

// Key returns the object's key, with its generateName when it has no name.
func (o *Object) Key() Key {
	return Key{o.Type.GroupKind(), o.Meta.Namespace, cmp.Or(o.Meta.Name, o.Meta.GenerateName)}
}

func (k Key) inModel() model.Key {
	return model.Key{Kind: model.Kind{Group: k.Group, Name: k.Kind}, Namespace: model.Name(k.Namespace), Name: model.Name(k.Name)}
}

// Digest returns a short hash of the key.
func (k Key) Digest() string { return k.inModel().Digest() }

// ID returns the object's construct id, such as deployment_shop_web. It depends on this object alone.
func (o *Object) ID() string {
	if _, defines := o.Defines(); o.Rest != nil && !defines {
		return o.Key().inModel().LongID()
	}
	return o.Key().inModel().ID()
}
