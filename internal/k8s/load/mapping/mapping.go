// Package mapping turns Kubernetes objects into the arguments of the provider's resources, so that
// Terraform creates what kubectl would.
//
// It walks an object's API struct beside the table of fields. An object that a typed resource
// would change becomes a kubernetes_manifest.
package mapping

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	kubeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
)

// ManifestType is the resource that takes any object.
const ManifestType = fields.ManifestType

// Options change how all objects are mapped.
type Options struct {
	// Refusals, if set, returns further reasons why a typed resource will not do.
	Refusals func(*Resource) []diag.Finding
	// Wait leaves on the provider's waiting, which kubectl does not do.
	Wait bool
	// Import asks for resources that can adopt an object.
	Import bool
	// Choices has what the user asks for single objects.
	Choices map[*object.Object]Choice
	// OneForm leaves [Resource.Forms] empty.
	OneForm bool
}

// A Resource is one object as Terraform sees it.
type Resource struct {
	Object *object.Object
	// ID is the resource's name in Terraform.
	ID   string
	Type string
	// Forms lists the types that the object can have, if there are several.
	Forms []string
	// Attributes is the resource's body, with all text escaped.
	Attributes map[string]any
	// Manifest is the object as it was read, without what a server set.
	Manifest map[string]any
	// ImportID is empty unless the resource should and can adopt an object.
	ImportID string
	// DependsOn is sorted by ID.
	DependsOn []*Resource
	Lifecycle Lifecycle
	// Reasons says why Type is ManifestType, unless the user chose that.
	Reasons []diag.Finding
	Notices []diag.Finding
}

// Map returns a resource for each object, in the same order. The objects must have distinct keys,
// and are changed.
func Map(objects []*object.Object, options Options) []*Resource {
	shared := &batch{
		options:     options,
		input:       make(map[object.Key]*object.Object, len(objects)),
		definitions: map[kubeschema.GroupKind]object.Key{},
	}
	resources := make([]*Resource, len(objects))
	byKey := make(map[object.Key]*Resource, len(objects))
	for i, o := range objects {
		resources[i] = &Resource{Object: o, ID: o.ID()}
		shared.input[o.Key()], byKey[o.Key()] = o, resources[i]
		if kind, ok := o.Defines(); ok {
			shared.definitions[kind] = o.Key()
		}
	}
	for _, resource := range resources {
		s := &scene{batch: shared, Resource: resource, object: resource.Object, importable: true}
		s.run()
		for _, key := range s.needed {
			resource.DependsOn = append(resource.DependsOn, byKey[key])
		}
		slices.SortFunc(resource.DependsOn, func(a, b *Resource) int { return strings.Compare(a.ID, b.ID) })
		resource.DependsOn = slices.Compact(resource.DependsOn)
	}
	return resources
}

func (s *scene) run() {
	value := reflect.ValueOf(s.object.Value).Elem()
	row := hooks[value.Type()]
	s.Attributes = attributes{}
	if resource := fields.ResourceFor(s.object.Type.ToAPIVersionAndKind()); resource != nil {
		s.Type = resource.Type
	}
	s.tidy(value)
	s.Forms = s.forms()

	// Taken before adapt, which serves only the typed resources.
	manifest := s.object.Manifest()
	s.Manifest = manifest
	switch {
	case s.choice().Untyped:
		s.untyped(manifest, row)
		s.overridesOthers()
	case s.Type == "":
		s.Reasons = []diag.Finding{s.object.Finding(diag.Notice, "", "the provider has no resource for this kind")}
	default:
		s.typed(value, row)
	}
	if len(s.Reasons) > 0 {
		s.untyped(manifest, row)
	}
	s.setLifecycle()
	s.setImportID()
	if s.ImportID != "" && s.belongsToControlPlane() {
		s.warn("", "the control plane maintains it, and once it is imported a destroy will try to delete it; take it out of the input")
	}
}

// tidy takes out what a server set, and finds the objects that this one needs.
func (s *scene) tidy(root reflect.Value) {
	tidyMetadata(s.object.Meta, s)
	s.needs(namespaceKind, "", s.object.Meta.Namespace)
	if definition, ok := s.definitions[s.object.Type.GroupKind()]; ok {
		s.needs(definition.GroupKind, "", definition.Name)
		s.notice("", fmt.Sprintf("Terraform can plan it only once the cluster has its definition; apply %s first, in a stack of its own as with AddDefinitionsTo, or with -target", definition.Name))
	}
	object.Visit(root, func(value reflect.Value) {
		if tidy := hooks[value.Type()].tidy; tidy != nil {
			tidy(&value, s)
		}
		apiType := fields.TypeName(value.Type())
		for _, field := range object.Fields(value.Type()) {
			kind := kubeschema.GroupKind(fields.ExceptionOf(apiType, field.Name).Names)
			if named := value.FieldByIndex(field.Index); !kind.Empty() && !object.IsUnset(named) {
				s.needsNamed(kind, object.Plain(named))
			}
		}
	})
}

func (s *scene) setImportID() {
	meta := s.object.Meta
	switch {
	case !s.imports() || !s.importable:
	case meta.Name == "":
		s.notice("metadata.generateName", "it has no name to import it by, so it will be created")
	case s.Type == ManifestType:
		s.ImportID = fmt.Sprintf("apiVersion=%s,kind=%s,", s.object.Type.GroupVersion(), s.object.Type.Kind)
		if meta.Namespace != "" {
			s.ImportID += "namespace=" + meta.Namespace + ","
		}
		s.ImportID += "name=" + meta.Name
		s.overridesOthers()
	default:
		s.ImportID = strings.TrimPrefix(meta.Namespace+"/"+meta.Name, "/")
	}
}
