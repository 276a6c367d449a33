package crd

import (
	"github.com/kubesynth/kubesynth/crd/metadata"
	"github.com/kubesynth/kubesynth/tf/impl"
)

// Metadata is the metadata of an object that lives in a namespace.
type Metadata = metadata.Metadata

// OwnerReference names an object's owner.
type OwnerReference = metadata.OwnerReference

// ClusterMetadata is the metadata of a cluster-wide object.
type ClusterMetadata struct {
	_ struct{} `tf:",keyed"`
	// The object's name. Changing this replaces the resource. Required.
	Name *string `tf:"name,required"`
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
func (b *ClusterMetadata) ToTerraform() map[string]any { return impl.ToTerraform(b) }

// ToHcl returns the value's fields in HCL.
func (b *ClusterMetadata) ToHcl() string { return impl.ToHcl(b) }
