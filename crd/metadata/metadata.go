// Package metadata has the metadata of a custom resource, which package crd names too. It stands apart so that
// package kube can give it without compiling the checks of a definition.
package metadata

import "github.com/kubesynth/kubesynth/tf/impl"

// Metadata is the metadata of an object that lives in a namespace.
type Metadata struct {
	_ inNamespace `tf:",keyed"`
	// The object's name. Changing this replaces the resource. Required.
	Name *string `tf:"name,required"`
	// The namespace that holds the object. Default: "default". Changing this replaces the resource.
	Namespace *string `tf:"namespace"`
	// Keys and values by which selectors find the object.
	Labels *map[string]*string `tf:"labels"`
	// Free-form data for tools. Nothing selects objects by it.
	Annotations *map[string]*string `tf:"annotations"`
	// What must be done before the object is deleted.
	Finalizers *[]*string `tf:"finalizers"`
	// The objects with whose deletion this one goes too.
	OwnerReferences []*OwnerReference `tf:"ownerReferences"`
}

// ToTerraform returns the value in Terraform's JSON syntax.
func (b *Metadata) ToTerraform() map[string]any { return impl.ToTerraform(b) }

// ToHcl returns the value's fields in HCL.
func (b *Metadata) ToHcl() string { return impl.ToHcl(b) }

// inNamespace gives the default of the typed resources, which kubernetes_manifest lacks.
type inNamespace struct{}

func (inNamespace) Presets() map[string]string { return map[string]string{"namespace": "default"} }

// OwnerReference names an object's owner.
type OwnerReference struct {
	_          struct{} `tf:",keyed"`
	APIVersion *string  `tf:"apiVersion,required"`
	Kind       *string  `tf:"kind,required"`
	Name       *string  `tf:"name,required"`
	UID        *string  `tf:"uid,required"`
	// Whether the owner is the one that manages the object.
	Controller *bool `tf:"controller"`
	// Whether a deletion of the owner in the foreground waits for the object.
	BlockOwnerDeletion *bool `tf:"blockOwnerDeletion"`
}
