// Package mapping turns Kubernetes objects into the arguments of the provider's resources, so that
// Terraform creates what kubectl would.
//
// It walks an object's API struct beside the table of fields. An object that a typed resource
// would change becomes a kubernetes_manifest.
package mapping

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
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
		input:       make(map[model.Key]*object.Object, len(objects)),
		definitions: map[model.Kind]*Resource{},
	}
	resources := make([]*Resource, len(objects))
	for i, o := range objects {
		resources[i] = &Resource{Object: o, ID: o.ID()}
		shared.input[o.Key()] = o
		if kind, ok := o.Defines(); ok {
			shared.definitions[kind] = resources[i]
		}
	}
	for _, resource := range resources {
		m := &mapper{batch: shared, Resource: resource, object: resource.Object, importable: true}
		m.run()
	}
	order(resources)
	return resources
}

func (m *mapper) run() {
	value := reflect.ValueOf(m.object.Value).Elem()
	row := hooks[value.Type()]
	m.Attributes = attributes{}
	if resource := fields.ResourceFor(m.object.Type.ToAPIVersionAndKind()); resource != nil {
		m.Type = resource.Type
	}
	m.tidy(value)
	m.Forms = m.forms()

	// Taken before adapt, which serves only the typed resources.
	manifest := m.object.Manifest()
	m.Manifest = manifest
	switch {
	case m.choice().Untyped:
		m.untyped(manifest, row)
		m.overridesOthers()
	case m.Type == "":
		m.Reasons = []diag.Finding{m.object.Finding(diag.Notice, "", "the provider has no resource for this kind")}
	default:
		m.typed(value, row)
	}
	if len(m.Reasons) > 0 {
		m.untyped(manifest, row)
	}
	m.setLifecycle()
	m.setImportID()
	if m.ImportID != "" && m.belongsToControlPlane() {
		m.warn("", "the control plane maintains it, and once it is imported a plain destroy will try to delete it; take it out of the input")
	}
}

// tidy takes out what a server set.
func (m *mapper) tidy(root reflect.Value) {
	tidyMetadata(m.object.Meta, m)
	if definition, ok := m.definitions[m.object.Kind()]; ok {
		m.DependsOn = append(m.DependsOn, definition)
		m.notice("", fmt.Sprintf("Terraform can plan it only once the cluster has its definition; apply %s first, in a stack of its own as with AddDefinitionsTo, or with -target", definition.Object.Meta.Name))
	}
	object.Visit(root, func(value reflect.Value) {
		if tidy := hooks[value.Type()].tidy; tidy != nil {
			tidy(&value, m)
		}
	})
}

func (m *mapper) setImportID() {
	meta := m.object.Meta
	switch {
	case !m.imports() || !m.importable:
	case meta.Name == "":
		m.notice("metadata.generateName", "it has no name to import it by, so it will be created")
	case m.Type == ManifestType:
		m.ImportID = fmt.Sprintf("apiVersion=%s,kind=%s,", m.object.Type.GroupVersion(), m.object.Type.Kind)
		if meta.Namespace != "" {
			m.ImportID += "namespace=" + meta.Namespace + ","
		}
		m.ImportID += "name=" + meta.Name
		m.overridesOthers()
	default:
		m.ImportID = strings.TrimPrefix(meta.Namespace+"/"+meta.Name, "/")
	}
}
