package helm

import (
	"cmp"
	"encoding/json"
	"fmt"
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
		for doc, fault := range document.ReadAsHelm(strings.NewReader(rewrite(template.text))) {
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

// differences are the fields in which two renders differ. A document that one lacks has an empty path.
type differences map[documentID][]tree.Path

func differencesOf(a, b map[documentID]map[string]any) differences {
	found := differences{}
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
	maps.DeleteFunc(found, func(_ documentID, paths []tree.Path) bool { return paths == nil })
	return found
}

func (d differences) without(others differences) differences {
	for at := range d {
		d[at] = slices.DeleteFunc(d[at], func(path tree.Path) bool {
			return slices.ContainsFunc(others[at], func(other tree.Path) bool { return slices.Equal(path, other) })
		})
	}
	return d
}

// refuse returns a fault for each.
func (d differences) refuse(objects []*object.Object, message string) (faults []diag.Finding) {
	loaded := map[documentID]*object.Object{}
	for _, o := range objects {
		loaded[documentOf(o)] = o
	}
	inOrder := func(a, b documentID) int { return cmp.Or(strings.Compare(a.template, b.template), a.number-b.number) }
	for _, at := range slices.SortedFunc(maps.Keys(d), inOrder) {
		for _, path := range d[at] {
			if o := loaded[at]; o != nil {
				faults = append(faults, findingAt(o, diag.Error, path, message))
			} else {
				faults = append(faults, diag.Finding{Position: diag.Position{File: at.template, Document: at.number}, Message: message})
			}
		}
	}
	return faults
}

// unused returns the stand-ins that are in no document. A chart may have tested one and taken it for true, or have hashed it with a random salt.
func unused(rendered output, standIns *standin.Set) []*standin.StandIn {
	text, _ := json.Marshal(slices.Collect(maps.Values(rendered.documents(asGiven)))) // Plain values always encode.
	return slices.DeleteFunc(slices.Clone(standIns.Values), func(standIn *standin.StandIn) bool { return standIn.In(string(text)) })
}

func compare(a, b any, path tree.Path) (differing []tree.Path) {
	entriesA, isMapA := a.(map[string]any)
	entriesB, isMapB := b.(map[string]any)
	itemsA, _ := a.([]any)
	itemsB, _ := b.([]any)
	switch {
	case reflect.DeepEqual(a, b), !isMapA && itemsA == nil && fmt.Sprint(a) == fmt.Sprint(b): // toYaml quotes "true", and no stand-in.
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
			"the chart renders it differently each time, so each apply would change it; give the chart a fixed value or a reference for it, or "+useRelease))
	}
}
