// Package merge works out what an object in the cluster is to become: all that the program writes, none of what
// it has stopped writing, and what controllers have added. The object's managed fields tell whose each value is.
package merge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// Request has the versions of one object.
type Request struct {
	// Want is what the program writes. Last is what it wrote before, or nil if that is not known.
	Live, Want, Last Object
	// Manager is the provider's name for the object's resource.
	Manager string
	// Ignores reports whether the provider's settings leave a label or an annotation to others. The field is "labels" or "annotations".
	Ignores func(field, key string) bool
}

// Result is a merged object.
type Result struct {
	Object Object
	// Kept has what stays though the program does not write it. Contested has the lists that both write, and that cannot be told apart.
	Kept, Contested []Value
	// Undoes is set if something goes, changes or comes back that no plan need show.
	Undoes bool
}

// Value is one that the program has not written.
type Value struct {
	// Names is its path, without list items.
	Names []string
	// Writer is empty for what the server or an admission webhook has put there.
	Writer           string
	IsItem, OfStatus bool
}

// Merge changes none of the request's objects.
func (r *Request) Merge() Result {
	m := &merger{Request: r}
	at := r.root()
	m.untracked = at.writers == nil
	m.Object = m.object(at, Written(r.Live), r.Want, r.Last)
	metadata := m.Object["metadata"].(Object)
	for _, note := range serversNotes {
		if value := dig(r.Live, "metadata", note); value != nil {
			metadata[note] = value
		}
	}
	if r.Live["status"] != nil {
		m.Object["status"] = r.Live["status"]
	}
	m.Object = clone(m.Object).(Object)
	return m.Result
}

type merger struct {
	*Request
	Result
	// untracked is set if the object has no managed fields at all.
	untracked bool
}

func (m *merger) value(at place, live, want, last any) any {
	liveObject, wasObject := live.(Object)
	liveList, wasList := live.([]any)
	lastList, _ := last.([]any)
	switch want := want.(type) {
	case Object:
		if wasObject && (!at.isWhole() || isBag(at)) {
			return m.object(at, liveObject, want, last)
		}
	case []any:
		if _, isKeyed := at.keys(); wasList && (isKeyed || at.path() == "metadata.finalizers") {
			return m.keyedList(at, liveList, want, lastList)
		} else if wasList && at.by(Person, Installer) == nil {
			return m.wholeList(at, liveList, want, lastList)
		}
	}
	if at.isUnplanned() && !Equal(live, want) {
		m.Undoes = true
	}
	return want
}

func (m *merger) object(at place, live, want Object, last any) Object {
	merged := Object{}
	for _, key := range sortedKeys(want) {
		merged[key] = m.value(at.field(key), live[key], want[key], dig(last, key))
	}
	for _, key := range sortedKeys(live) {
		if want[key] == nil {
			if rest := m.rest(at.field(key), live[key], dig(last, key)); rest != nil {
				merged[key] = rest
			}
		}
	}
	return merged
}

// isBag reports whether an object's entries have nothing to do with each other, so that some can stay without the rest.
func isBag(at place) bool {
	return !at.isItem && slices.Contains([]string{"metadata", "labels", "annotations", "data", "binaryData"}, at.name(0))
}

// rest returns what stays of a value that the program does not write, or nil.
func (m *merger) rest(at place, live, last any) any {
	object, isObject := live.(Object)
	list, isList := live.([]any)
	_, isKeyed := at.keys()
	switch lastList, _ := last.([]any); {
	case isObject && isBag(at):
		if object = m.object(at, object, nil, last); len(object) > 0 {
			return object
		}
	case isList && isKeyed:
		if list = m.keyedList(at, list, nil, lastList); len(list) > 0 {
			return list
		}
	case m.keeps(at, last != nil):
		return live
	}
	return nil
}

// keeps reports whether a value stays that the program does not write, and notes that.
func (m *merger) keeps(at place, wasWritten bool) bool {
	if wasWritten && at.path() != "spec.replicas" || !m.stays(at) {
		m.Undoes = m.Undoes || at.isUnplanned()
		return false
	}
	m.Kept = append(m.Kept, valueAt(at))
	return true
}

func valueAt(at place) Value {
	value := Value{Names: at.names, IsItem: at.isItem}
	if w := cmp.Or(at.by(Controller), at.by(Person, Installer)); w != nil {
		value.Writer, value.OfStatus = w.name, w.ofStatus
	}
	return value
}

// derived has the defaults that follow from another field, and so must be made again when that changes.
var derived = []string{"rollingUpdate", "imagePullPolicy", "targetPort", "serviceAccount", "podReplacementPolicy"}

func (m *merger) stays(at place) bool {
	// A manifest's update sends back all that it finds, and so comes to own it. Last tells what it has written.
	isProviders := at.by(Provider) != nil && m.Last == nil
	switch isOurs := isProviders || at.by(Installer) != nil || m.untracked; {
	case m.isAssigned(at):
		return true
	case at.by(Controller) != nil:
		return !isOurs || at.isWhole()
	case m.isLeftToOthers(at):
		return !isProviders || at.by(Person, Installer) != nil
	case isOurs:
		return false
	case at.by(Person) != nil:
		return len(at.names) == 3 && at.names[0] == "metadata" && isKubernetes(at.names[2])
	}
	return !slices.Contains(derived, at.name(0)) || strings.Contains(strings.Split(m.Live["apiVersion"].(string), "/")[0], ".")
}

// isAssigned reports whether a value is the cluster's to keep, whoever has written it last.
func (m *merger) isAssigned(at place) bool {
	switch path := at.path(); m.Live["kind"] {
	case "Deployment", "StatefulSet", "ReplicaSet": // An autoscaler may be about to own it.
		return path == "spec.replicas" || at.name(0) == fields.RestartedAt
	case "DaemonSet":
		return at.name(0) == fields.RestartedAt || at.name(0) == "deprecated.daemonset.template.generation"
	case "Job":
		// One with no labels takes its template's.
		takesLabel := at.name(1) == "labels" && dig(m.Want, "metadata", "labels") == nil && dig(m.Want, "spec", "template", "metadata", "labels", at.name(0)) != nil
		return takesLabel || path == "spec.selector" || at.name(1) == "labels" && slices.Contains([]string{"controller-uid", "job-name"}, strings.TrimPrefix(at.name(0), "batch.kubernetes.io/"))
	case "PersistentVolumeClaim":
		return path == "spec.volumeName"
	}
	return false
}

// isLeftToOthers reports whether a value stays unless the program has written it.
func (m *merger) isLeftToOthers(at place) bool {
	switch {
	case at.path() == "metadata.finalizers", at.path() == "metadata.ownerReferences":
		return true
	case len(at.names) == 3 && at.names[0] == "metadata":
		return m.Ignores(at.names[1], at.names[2]) || at.names[1] == "annotations" && isControllersAnnotation(at.names[2])
	}
	// A Secret with no data is there for someone to fill.
	return m.Live["kind"] == "Secret" && at.names[0] == "data" && m.Want["data"] == nil
}

func (m *merger) keyedList(at place, live, want, last []any) []any {
	keys, _ := at.keys()
	// A key that has a default, as a port's protocol does, may be left out.
	find := func(list []any, item any, skip []bool) int {
		for i, other := range list {
			if (skip == nil || !skip[i]) && (keys != nil || Equal(item, other)) && !slices.ContainsFunc(keys, func(key string) bool {
				ours, theirs := keyOf(item, key), keyOf(other, key)
				return ours != nil && theirs != nil && !Equal(ours, theirs)
			}) {
				return i
			}
		}
		return -1
	}
	merged, isWanted := slices.Clone(want), make([]bool, len(live))
	for i, item := range want {
		if found := find(live, item, isWanted); found >= 0 {
			var was any
			if earlier := find(last, item, nil); earlier >= 0 {
				was = last[earlier]
			}
			merged[i], isWanted[found] = m.value(at.item(live[found]), live[found], item, was), true
		}
	}
	for i, item := range live {
		if !isWanted[i] && m.keeps(at.item(item), find(last, item, nil) >= 0) {
			merged = slices.Insert(merged, min(i, len(merged)), item)
		}
	}
	return merged
}

func keyOf(item any, key string) any {
	if key == "protocol" && dig(item, key) == nil {
		return "TCP"
	}
	return dig(item, key)
}

// wholeList merges a list of which the server knows only who has written it last.
func (m *merger) wholeList(at place, live, want, last []any) []any {
	added := slices.DeleteFunc(slices.Clone(live), func(item any) bool {
		return slices.ContainsFunc(slices.Concat(want, last), func(ours any) bool { return Holds(item, ours) })
	})
	at.isItem = true
	if last == nil {
		if at.by(Controller) != nil && len(added) > 0 && len(added) < len(live) && len(live) > len(want) {
			m.Contested = append(m.Contested, valueAt(at))
		}
		return want
	}
	merged := slices.Clone(want)
	for i, item := range want { // One that the program has not changed keeps what was filled in.
		found := slices.IndexFunc(live, func(other any) bool { return Holds(other, item) })
		if i < len(live) && Holds(live[i], item) {
			found = i
		}
		if found >= 0 && slices.ContainsFunc(last, func(was any) bool { return Equal(was, item) }) && !slices.ContainsFunc(last, func(was any) bool { return !Equal(was, item) && Holds(was, item) }) {
			merged[i] = live[found]
		}
	}
	if len(added) == 0 || len(added) != len(live)-len(last) {
		return merged
	}
	m.Kept = append(m.Kept, valueAt(at))
	return append(merged, added...)
}
