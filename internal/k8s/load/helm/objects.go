package helm

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/guard"
	"github.com/kubesynth/kubesynth/internal/k8s/load/document"
	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
)

// An Object is one of a release's. It is not decoded, since Helm and the cluster decide what it may be.
type Object struct {
	Manifest map[string]any
	Position diag.Position
	Outline  document.Outline
}

func (o *Object) text(keys ...string) string {
	text, _ := synthesized.Dig(o.Manifest, keys...).(string)
	return text
}

// Key returns what tells it from others.
func (o *Object) Key() model.Key {
	kind := model.Kind{Group: fields.Group(o.text("apiVersion")), Name: o.text("kind")}
	return model.Key{Kind: kind, Namespace: model.Name(o.text("metadata", "namespace")), Name: model.Name(o.text("metadata", "name"))}
}

// Hook returns its events.
func (o *Object) Hook() object.Hook {
	return object.ParseHook(o.text("metadata", "annotations", object.HookAnnotation))
}

// IsInstalledOnce reports whether it is from the folder "crds".
func (o *Object) IsInstalledOnce() bool { return isDefinitionsFolder(o.Position.File) }

// IsKept reports whether Helm leaves it in the cluster when the release no longer has it.
func (o *Object) IsKept() bool {
	return o.IsInstalledOnce() || len(o.Hook()) > 0 || guard.KeptByHelm(o.text("metadata", "annotations", guard.HelmPolicy))
}

// ObjectsIn returns those in what Helm has printed or stored, each in its namespace. isClusterWide may be nil.
func ObjectsIn(text, namespace string, isClusterWide func(*Object) bool) []*Object {
	return split(documentEnd.ReplaceAllString(text, "\n$1"), "").objects(namespace, isClusterWide)
}

// The provider's Helm 3 trims each document, and Helm 4 does not. A block of text at the end would differ by that.
var documentEnd = regexp.MustCompile(`\s*\n(---|\z)`)

func (out output) objects(namespace string, isClusterWide func(*Object) bool) (objects []*Object) {
	for _, t := range out {
		for doc, fault := range document.ReadAsHelm(strings.NewReader(t.text)) {
			if fault != nil {
				break // Helm has read it, so it is beyond our limits.
			}
			all, isList := synthesized.Dig(doc.Value, "items").([]any)
			if !isList {
				all = []any{doc.Value}
			}
			for _, each := range all {
				if manifest, _ := withoutNulls(each).(map[string]any); manifest["kind"] != nil && manifest["apiVersion"] != nil {
					objects = append(objects, &Object{manifest, diag.Position{File: t.name, Document: doc.Number, Line: doc.Line(nil)}, doc.Outline})
				}
			}
		}
	}
	scopes := map[model.Kind]string{}
	for _, o := range objects {
		if o.Key().Kind == model.Definition {
			scopes[model.Kind{Group: o.text("spec", "group"), Name: o.text("spec", "names", "kind")}] = o.text("spec", "scope")
		}
	}
	for _, o := range objects {
		delete(o.Manifest, "status")
		metadata, _ := o.Manifest["metadata"].(map[string]any)
		switch kind := o.Key().Kind; {
		case kind.ClusterWide(), scopes[kind] == "Cluster", kind.IsCustom() && isClusterWide != nil && isClusterWide(o):
			delete(metadata, "namespace")
		case metadata != nil && o.text("metadata", "namespace") == "":
			metadata["namespace"] = namespace
		}
	}
	return objects
}

// Distinct leaves out the hooks that no install or upgrade runs, and each hook or definition that has the name of another object.
func Distinct(objects []*Object) []*Object {
	taken := map[model.Key]bool{}
	mayRepeat := func(o *Object) bool { return o.IsInstalledOnce() || len(o.Hook()) > 0 }
	for _, o := range objects {
		taken[o.Key()] = taken[o.Key()] || !mayRepeat(o)
	}
	return slices.DeleteFunc(slices.Clone(objects), func(o *Object) bool {
		if len(o.Hook()) > 0 && !o.Hook().Applies() {
			return true
		}
		isRepeat := mayRepeat(o) && taken[o.Key()] && o.Key().Name != ""
		taken[o.Key()] = true
		return isRepeat
	})
}

func withoutNulls(value any) any {
	items, _ := value.([]any)
	for _, item := range items {
		withoutNulls(item)
	}
	entries, _ := value.(map[string]any)
	maps.DeleteFunc(entries, func(_ string, entry any) bool { return withoutNulls(entry) == nil })
	return value
}
