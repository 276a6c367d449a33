// Package object reads Kubernetes objects from manifests, as strictly as the API server does, into
// the types of k8s.io/api. It knows nothing about Terraform.
package object

import (
	"fmt"
	"io"
	"reflect"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/load/document"
)

// An Object is one Kubernetes object.
type Object struct {
	Position diag.Position
	// Outline has the line of each field as it was written.
	Outline document.Outline
	Type    schema.GroupVersionKind
	// Value points to the object's API struct. For a kind that has none it holds only the
	// metadata, and Rest holds the other fields.
	Value any
	Rest  map[string]any
	// Unknown has the fields that Value lacks, which only a kubernetes_manifest can carry.
	Unknown []UnknownField
	// Meta points into Value.
	Meta *metav1.ObjectMeta
	// Release is nil unless the object comes from a chart that we rendered.
	Release *Release
	// Unstable has the fields that such a chart renders differently each time.
	Unstable []tree.Path
}

// An UnknownField is misspelt, or comes from a later Kubernetes.
type UnknownField struct {
	// Fault is what to report unless the user has asked for a kubernetes_manifest.
	Fault diag.Finding
	path  tree.Path
	value any
}

// Finding returns a finding about one of the object's fields, or about all of it when field is empty.
func (o *Object) Finding(severity diag.Severity, field, message string) diag.Finding {
	return diag.Finding{Severity: severity, Position: o.Position, Subject: o.String(), Path: field, Message: message}
}

// Read returns the objects of a file, with the items of each List in its place, and every fault
// that it finds.
func Read(file string, r io.Reader) ([]*Object, []diag.Finding) { return ReadRelease(nil, file, r) }

// ReadRelease is [Read] for what a chart's template printed.
func ReadRelease(release *Release, file string, r io.Reader) ([]*Object, []diag.Finding) {
	reader := reader{file: file, release: release}
	read := document.Read
	if release != nil {
		read = document.ReadAsHelm
	}
	for doc, fault := range read(r) {
		if fault != nil {
			fault.Position.File = file
			return nil, append(reader.faults, *fault)
		}
		reader.doc = doc
		reader.read(doc.Value, nil, schema.GroupVersionKind{})
	}
	return reader.objects, reader.faults
}

type reader struct {
	file    string
	release *Release
	doc     *document.Document
	objects []*Object
	faults  []diag.Finding
	// unknown has those of the object that is being read.
	unknown []UnknownField
}

func (r *reader) position(path tree.Path) diag.Position {
	return diag.Position{File: r.file, Document: r.doc.Number, Line: r.doc.Line(path)}
}

func (r *reader) fault(path tree.Path, format string, args ...any) {
	r.faults = append(r.faults, diag.Finding{Position: r.position(path), Path: path.String(), Message: fmt.Sprintf(format, args...)})
}

// read takes one object or list. The items of a list such as PodList may leave out their type,
// which is then implied.
func (r *reader) read(value any, path tree.Path, implied schema.GroupVersionKind) {
	fields, ok := value.(map[string]any)
	if !ok {
		r.fault(path, "not a Kubernetes manifest: found %s where an object with apiVersion and kind belongs", describe(value))
		return
	}
	gvk := implied
	if gvk.Kind == "" || fields["kind"] != nil {
		if gvk, ok = r.typeOf(fields, path); !ok {
			return
		}
	}
	itemKind, isList := strings.CutSuffix(gvk.Kind, "List")
	listed, hasItems := fields["items"]
	if items, ok := listed.([]any); isList && hasItems && (ok || listed == nil) {
		for i, item := range items {
			r.read(item, path.With("items", i), gvk.GroupVersion().WithKind(itemKind))
		}
		return
	}
	r.readObject(gvk, fields, path)
}

func (r *reader) typeOf(fields map[string]any, path tree.Path) (schema.GroupVersionKind, bool) {
	for _, key := range []string{"apiVersion", "kind"} {
		if text, _ := fields[key].(string); text == "" {
			r.fault(path.With(key), "missing, so this is not a Kubernetes manifest; for a Helm chart or its values, use the output of helm template")
			return schema.GroupVersionKind{}, false
		}
	}
	version, err := schema.ParseGroupVersion(fields["apiVersion"].(string))
	if err != nil || version.Version == "" {
		r.fault(path.With("apiVersion"), "must be a group and a version, such as apps/v1")
		return schema.GroupVersionKind{}, false
	}
	return version.WithKind(fields["kind"].(string)), true
}

func (r *reader) readObject(gvk schema.GroupVersionKind, fields map[string]any, path tree.Path) {
	apiType, field, problem := typeFor(gvk)
	if problem != "" {
		r.fault(path.With(field), "%s", problem)
		return
	}
	delete(fields, "apiVersion")
	delete(fields, "kind")
	delete(fields, "status")

	object := &Object{Position: r.position(path), Type: gvk, Release: r.release}
	object.Outline, _ = r.doc.At(path)
	if apiType == nil {
		apiType = reflect.TypeFor[metav1.PartialObjectMetadata]()
		object.Rest, fields = fields, map[string]any{"metadata": fields["metadata"]}
		delete(object.Rest, "metadata")
	}
	value := reflect.New(apiType)
	object.Value = value.Interface()
	object.Meta = value.Elem().FieldByName("ObjectMeta").Addr().Interface().(*metav1.ObjectMeta)

	before := len(r.faults)
	r.unknown = nil
	r.decode(fields, value.Elem(), path)
	keepNullAnnotations(fields, object.Meta)
	if len(r.faults) == before+len(r.unknown) && object.Key().Name == "" {
		r.fault(path.With("metadata", "name"), "missing; every object needs a name or a generateName")
	}
	if object.Hook().LeftOut() {
		r.faults = r.faults[:before] // No cluster will see it.
	}
	for i := before; i < len(r.faults); i++ {
		r.faults[i].Subject = object.String()
	}
	if len(r.faults) == before+len(r.unknown) {
		for i, field := range r.unknown {
			object.Unknown = append(object.Unknown, UnknownField{r.faults[before+i], field.path[len(path):], field.value})
		}
		r.faults = r.faults[:before]
	}
	if len(r.faults) == before {
		r.objects = append(r.objects, object)
	}
}
