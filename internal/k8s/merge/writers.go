package merge

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// The field managers of typed resources, of kubernetes_manifest, of what a deploy writes itself, and of its mark on an object.
const (
	TypedManager    = "HashiCorp"
	ManifestManager = "Terraform"
	DeployManager   = "kubesynth"
	MarkManager     = "kubesynth-stack"
)

// Role is what a field manager is to the program.
type Role uint8

// The roles. Only what a Controller writes is none of the program's business.
const (
	Controller Role = iota
	Provider
	// Installer is a tool that has applied whole objects, and whose place the program takes.
	Installer
	Person
)

// RoleOf tells a manager's role by its name.
func RoleOf(manager string) Role {
	switch {
	case manager == TypedManager || manager == ManifestManager:
		return Provider
	case slices.Contains([]string{DeployManager, "kubectl", "kubectl-client-side-apply", "kubectl-last-applied", "kubectl-create", "kubectl-expose", "kubectl-run", "helm", "before-first-apply"}, manager),
		strings.HasPrefix(manager, HelmProviderManager):
		return Installer
	case strings.HasPrefix(manager, "kubectl"), slices.Contains([]string{"k9s", "oc", "dashboard", "Mozilla", "node-fetch"}, manager): // The last two are web consoles and Lens.
		return Person
	}
	return Controller
}

// A writer is a field manager, with what it owns below some place in an object.
type writer struct {
	name string
	role Role
	// ofStatus is set for one that writes through the status, and so writes again what it misses.
	ofStatus bool
	owned    Object
}

// A place is a value's path, with the writers who own it or a part of it.
type place struct {
	// names has the path without its list items.
	names   []string
	isItem  bool
	writers []writer
}

func (r *Request) root() (at place) {
	entries, _ := dig(r.Live, "metadata", "managedFields").([]any)
	for _, entry := range entries {
		w := writer{name: fmt.Sprint(dig(entry, "manager")), ofStatus: dig(entry, "subresource") == "status"}
		w.owned, _ = clone(dig(entry, "fieldsV1")).(Object)
		switch w.role = RoleOf(w.name); {
		case w.name == MarkManager:
			continue
		case w.name == r.Manager:
			w.role = Provider
		case w.name == "clusterrole-aggregation-controller" && r.Want["aggregationRule"] == nil:
			w.role = Installer
		}
		if w.owned["f:stringData"] != nil { // The server moves it.
			w.owned["f:data"] = Union(w.owned["f:data"], w.owned["f:stringData"])
		}
		at.writers = append(at.writers, w)
	}
	return at
}

// Union returns all that two sets of managed fields have.
func Union(a, b any) Object {
	first, _ := a.(Object)
	second, _ := b.(Object)
	both := Object{}
	for _, set := range []Object{first, second} {
		for step := range set {
			both[step] = Union(first[step], second[step])
		}
		if set != nil && len(set) == 0 && len(first)+len(second) > 0 { // An empty set stands for the field itself.
			both["."] = Object{}
		}
	}
	return both
}

func (at place) field(name string) place {
	inner := place{names: append(slices.Clip(at.names), name)}
	for _, w := range at.writers {
		if w.owned, _ = w.owned["f:"+name].(Object); w.owned != nil {
			inner.writers = append(inner.writers, w)
		}
	}
	return inner
}

func (at place) item(value any) place {
	inner := place{names: at.names, isItem: true}
	for _, w := range at.writers {
		for step, owned := range w.owned {
			if key, isItem := keyIn(step); isItem && Holds(value, key) {
				w.owned, _ = owned.(Object)
				inner.writers = append(inner.writers, w)
				break
			}
		}
	}
	return inner
}

// keyIn returns the fields, or the value, by which a step picks an item.
func keyIn(step string) (key any, isItem bool) {
	if !strings.HasPrefix(step, "k:") && !strings.HasPrefix(step, "v:") {
		return nil, false
	}
	err := json.Unmarshal([]byte(step[2:]), &key)
	return key, err == nil
}

// keys returns the fields that tell a list's items apart. There are none for a set of plain values.
func (at place) keys() (names []string, isKeyed bool) {
	for _, w := range at.writers {
		for step := range w.owned {
			if key, isItem := keyIn(step); isItem {
				picking, _ := key.(Object)
				return sortedKeys(picking), true
			}
		}
	}
	return nil, false
}

// by returns the first writer with one of some roles, or nil.
func (at place) by(roles ...Role) *writer {
	for i, w := range at.writers {
		if slices.Contains(roles, w.role) {
			return &at.writers[i]
		}
	}
	return nil
}

// isWhole reports whether the value has an owner, and its parts have none of their own.
func (at place) isWhole() bool {
	return at.writers != nil && !slices.ContainsFunc(at.writers, func(w writer) bool { return len(w.owned) > 0 })
}

// isUnplanned reports whether a plan may miss a change here. The provider sees not all that people write, nor every label and annotation.
func (at place) isUnplanned() bool {
	return at.by(Person, Installer) != nil || len(at.names) > 1 && at.names[0] == "metadata"
}

func (at place) path() string { return strings.Join(at.names, ".") }

// name returns the last name, or an earlier one.
func (at place) name(back int) string {
	if back >= len(at.names) {
		return ""
	}
	return at.names[len(at.names)-1-back]
}

// HelmProviderManager starts the name under which the Helm provider writes.
const HelmProviderManager = "terraform-provider-helm"
