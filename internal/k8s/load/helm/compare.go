package helm

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/load/document"
	"github.com/kubesynth/kubesynth/internal/k8s/load/mapping"
	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
	"github.com/kubesynth/kubesynth/internal/k8s/load/standin"
)

// This file compares renders, since only they show what a chart makes up, and what it does to a value.

// A documentID is one document of one template.
type documentID struct {
	template string
	number   int
}

func documentOf(o *object.Object) documentID { return documentID{o.Position.File, o.Position.Document} }

// documents returns what the output holds, with all its text passed through rewrite. That includes
// a Secret's data, which is decoded.
func (out output) documents(rewrite func(string) string) map[documentID]map[string]any {
	documents := map[documentID]map[string]any{}
	for _, template := range out {
		for doc, fault := range document.Read(strings.NewReader(rewrite(template.text))) {
			if fault != nil {
				break // What is then missing counts as a difference.
			}
			manifest, _ := doc.Value.(map[string]any)
			documents[documentID{template.name, doc.Number}] = standin.WithSecretText(manifest, rewrite)
		}
	}
	return documents
}

func isLeftOut(manifest map[string]any) bool {
	events, _, _ := unstructured.NestedString(manifest, "metadata", "annotations", object.HookAnnotation)
	return object.ParseHook(events).LeftOut()
}

// differences returns the fields in which two renders differ. A document that one lacks has an empty path.
func differences(a, b map[documentID]map[string]any) map[documentID][]tree.Path {
	found := map[documentID][]tree.Path{}
	for at, manifest := range a {
		if other, shared := b[at]; shared && !isLeftOut(manifest) {
			found[at] = compare(manifest, other, nil)
		} else if !isLeftOut(manifest) {
			found[at] = []tree.Path{nil}
		}
	}
	for at, manifest := range b {
		if _, shared := a[at]; !shared && !isLeftOut(manifest) {
			found[at] = []tree.Path{nil}
		}
	}
	return found
}

func compare(a, b any, path tree.Path) (differing []tree.Path) {
	entriesA, isMapA := a.(map[string]any)
	entriesB, isMapB := b.(map[string]any)
	itemsA, _ := a.([]any)
	itemsB, _ := b.([]any)
	switch {
	case reflect.DeepEqual(a, b):
	case isMapA && isMapB && slices.Equal(slices.Sorted(maps.Keys(entriesA)), slices.Sorted(maps.Keys(entriesB))):
		for _, key := range slices.Sorted(maps.Keys(entriesA)) {
			differing = append(differing, compare(entriesA[key], entriesB[key], path.With(key))...)
		}
	case len(itemsA) > 0 && len(itemsA) == len(itemsB):
		for i := range itemsA {
			differing = append(differing, compare(itemsA[i], itemsB[i], path.With(i))...)
		}
	default:
		differing = []tree.Path{path}
	}
	return differing
}

func findingAt(o *object.Object, severity diag.Severity, path tree.Path, message string) diag.Finding {
	finding := o.Finding(severity, path.String(), message)
	finding.Position.Line = o.Outline.Line(path)
	return finding
}

// warnOfChanges gives a notice for each field that the next render will change.
func warnOfChanges(r *mapping.Resource) {
	if createdOnce(r.Object) {
		return
	}
	for _, path := range r.Object.Unstable {
		r.Notices = append(r.Notices, findingAt(r.Object, diag.Warning, path,
			"the chart renders it differently each time, so each apply would change it; give the chart a fixed value or a reference for it"))
	}
}

// refuseChanges returns a fault for each field that depends on a reference without just holding it.
func refuseChanges(objects []*object.Object, changed, unstable map[documentID][]tree.Path, standIns *standin.Set) (faults []diag.Finding) {
	message := "the template computes it from a reference (" + standIns.Sources() + "), whose value Helm does not have, as b64enc, trunc, sha256sum or a condition does; " +
		"give a plain value, or set the field on the loaded config"
	loaded := map[documentID]*object.Object{}
	for _, o := range objects {
		loaded[documentOf(o)] = o
	}
	inOrder := func(a, b documentID) int { return cmp.Or(strings.Compare(a.template, b.template), a.number-b.number) }
	for _, at := range slices.SortedFunc(maps.Keys(changed), inOrder) {
		for _, path := range changed[at] {
			switch o := loaded[at]; {
			case slices.ContainsFunc(unstable[at], func(other tree.Path) bool { return slices.Equal(path, other) }):
			case o == nil:
				faults = append(faults, diag.Finding{Position: diag.Position{File: at.template, Document: at.number}, Message: message})
			default:
				faults = append(faults, findingAt(o, diag.Error, path, message))
			}
		}
	}
	return faults
}

// refuseUnused returns a fault for each reference that is in no document. A chart may have tested it,
// and taken its stand-in for true, or have hashed it with a random salt.
func refuseUnused(chart string, rendered map[documentID]map[string]any, standIns *standin.Set) (faults []diag.Finding) {
	text, _ := json.Marshal(slices.Collect(maps.Values(rendered))) // Plain values always encode.
	for _, standIn := range standIns.Values {
		if !standIn.In(string(text)) {
			faults = append(faults, diag.Finding{Position: diag.Position{File: chart}, Message: standIn.Source +
				" is a reference that reaches no object as it is: the chart ignores it, tests it or computes from it; check its name, or give a plain value"})
		}
	}
	return faults
}
