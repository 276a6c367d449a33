package crd

import "github.com/kubesynth/kubesynth/tf/impl"

// MetadataOutputReference refers to one [Metadata].
type MetadataOutputReference struct{ impl.BlockReference }

// Name refers to the name.
func (r *MetadataOutputReference) Name() *string { return impl.At(r, "name").AsString() }

// SetName sets the name.
func (r *MetadataOutputReference) SetName(v *string) { impl.At(r, "name").Set(v) }

// Namespace refers to the namespace.
func (r *MetadataOutputReference) Namespace() *string { return impl.At(r, "namespace").AsString() }

// SetNamespace sets the namespace.
func (r *MetadataOutputReference) SetNamespace(v *string) { impl.At(r, "namespace").Set(v) }

// Labels refers to the labels.
func (r *MetadataOutputReference) Labels() *map[string]*string {
	return impl.At(r, "labels").AsStringMap()
}

// SetLabels sets the labels.
func (r *MetadataOutputReference) SetLabels(v *map[string]*string) { impl.At(r, "labels").Set(v) }

// Annotations refers to the annotations.
func (r *MetadataOutputReference) Annotations() *map[string]*string {
	return impl.At(r, "annotations").AsStringMap()
}

// SetAnnotations sets the annotations.
func (r *MetadataOutputReference) SetAnnotations(v *map[string]*string) {
	impl.At(r, "annotations").Set(v)
}

// ClusterMetadataOutputReference refers to one [ClusterMetadata].
type ClusterMetadataOutputReference struct{ impl.BlockReference }

// Name refers to the name.
func (r *ClusterMetadataOutputReference) Name() *string { return impl.At(r, "name").AsString() }

// SetName sets the name.
func (r *ClusterMetadataOutputReference) SetName(v *string) { impl.At(r, "name").Set(v) }

// Labels refers to the labels.
func (r *ClusterMetadataOutputReference) Labels() *map[string]*string {
	return impl.At(r, "labels").AsStringMap()
}

// SetLabels sets the labels.
func (r *ClusterMetadataOutputReference) SetLabels(v *map[string]*string) {
	impl.At(r, "labels").Set(v)
}

// Annotations refers to the annotations.
func (r *ClusterMetadataOutputReference) Annotations() *map[string]*string {
	return impl.At(r, "annotations").AsStringMap()
}

// SetAnnotations sets the annotations.
func (r *ClusterMetadataOutputReference) SetAnnotations(v *map[string]*string) {
	impl.At(r, "annotations").Set(v)
}
