package policy

import (
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// Object is one Kubernetes object. As a [Value] it is the whole body.
type Object struct {
	Value
	// APIVersion, Kind, Namespace and Name are empty where they are not set, or only Terraform knows them.
	APIVersion, Kind, Namespace, Name string
	// Stack and Construct are construct paths.
	Stack, Construct string
}

func objectOf(o *model.Object) *Object {
	return &Object{
		Value:      Value{o.Root()},
		APIVersion: o.Get("apiVersion").Text(), Kind: o.Kind.Name, Namespace: o.Get("metadata.namespace").Text(), Name: o.Get("metadata.name").Text(),
		Stack: o.Stack, Construct: o.Construct,
	}
}

// String names the object, as in "Deployment shop/web".
func (o *Object) String() string { return o.held.Object().String() }

// Pod returns the pod that a built-in workload is or makes, with its "metadata" and "spec".
func (o *Object) Pod() (pod Value, isWorkload bool) {
	if !o.held.Object().MakesPods() {
		return Value{}, false
	}
	return Value{o.held.Object().Pod("")}, true
}

// Containers returns a workload's init containers and containers, and for any other object none.
func (o *Object) Containers() (containers []Value) {
	if pod, isWorkload := o.Pod(); isWorkload {
		containers = append(pod.Get("spec.initContainers").Items(), pod.Get("spec.containers").Items()...)
	}
	return containers
}

// Value is a place in an object, and what is there. Every step from an absent value leads to an
// absent one, and every step from an unknown value to an unknown one.
type Value struct{ held model.Value }

// Get follows fields, as in "spec.template.spec".
func (v Value) Get(fields string) Value { return Value{v.held.Get(fields)} }

// Key returns a map's entry, whose key may hold dots.
func (v Value) Key(key string) Value { return Value{v.held.Key(key)} }

// Items returns a list's elements. An unknown one may stand for any number of them.
func (v Value) Items() (items []Value) {
	for item := range v.held.Items() {
		items = append(items, Value{item})
	}
	return items
}

// Keys returns a map's known keys in order, and whether those are all.
func (v Value) Keys() (keys []string, all bool) { return v.held.Keys() }

// IsAbsent reports whether the value is certainly not set.
func (v Value) IsAbsent() bool { return v.held.IsAbsent() }

// IsUnknown reports whether only Terraform can tell the value, and whether it is set.
func (v Value) IsUnknown() bool { return v.held.IsUnknown() }

// Text returns a string, a number or a bool as text, such as "nginx", "3" or "true". Of an
// unknown value it returns the text that it certainly starts with, and of an absent one "".
func (v Value) Text() (text string, whole bool) {
	if v.IsUnknown() {
		return tokens.Prefix(v.held.Template()), false
	}
	return v.held.Text(), true
}
