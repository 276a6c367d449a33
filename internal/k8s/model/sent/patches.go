package sent

import (
	"maps"
	"slices"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// Merge applies each patch to the declared object that it certainly names. The rest stay in Patches.
func (o *Objects) Merge() {
	if len(o.Patches) == 0 {
		return
	}
	byIdentity := make(map[identity][]*model.Declaration, len(o.Declared))
	for _, d := range o.Declared {
		id := identify(d)
		byIdentity[id] = append(byIdentity[id], d)
	}
	o.Patches = slices.DeleteFunc(o.Patches, func(patch *model.Declaration) bool {
		id := identify(patch)
		if patch.Repeated || id.has(model.Unknown{}) || id.has(model.Unknown{Sensitive: true}) {
			return false
		}
		for _, target := range byIdentity[id] {
			apply(patch.Body, target.Body)
		}
		return len(byIdentity[id]) > 0
	})
}

// ForRules returns the objects with their patches merged. Where a patch only possibly names an
// object, the parts that it would change become uncertain, so that no rule misses what it adds.
func (o *Objects) ForRules() []*model.Declaration {
	if o.Merge(); len(o.Patches) == 0 {
		return o.Declared
	}
	ids := make([]identity, len(o.Declared))
	var vague []int
	for i, d := range o.Declared {
		if ids[i] = identify(d); !ids[i].isKnown() {
			vague = append(vague, i)
		}
	}
	for _, patch := range o.Patches {
		id := identify(patch)
		try := func(i int) {
			if id.mayBe(ids[i]) {
				apply(blurred(patch.Body), o.Declared[i].Body)
			}
		}
		if id.isKnown() && !patch.Repeated {
			for _, i := range vague {
				try(i)
			}
			continue
		}
		for i := range ids {
			try(i)
		}
	}
	return o.Declared
}

// An identity holds an object's cluster, kind, namespace and name, each a string or a model.Unknown.
type identity [4]any

func identify(d *model.Declaration) identity {
	metadata, isMap := d.Body["metadata"].(map[string]any)
	id := identity{d.Cluster, d.Body["kind"], metadata["namespace"], metadata["name"]}
	apiVersion, _ := d.Body["apiVersion"].(string)
	kind, _ := d.Body["kind"].(string)
	if isMap && id[2] == nil || fields.ClusterWide(fields.Group(apiVersion), kind) {
		id[2] = "default"
	}
	for i, part := range id {
		switch part.(type) {
		case string, model.Unknown:
		default:
			id[i] = model.Unknown{}
		}
	}
	return id
}

func (id identity) has(part model.Unknown) bool { return slices.Contains(id[:], any(part)) }

func (id identity) isKnown() bool { return !slices.ContainsFunc(id[:], isUnknown) }

func (id identity) mayBe(other identity) bool {
	return slices.EqualFunc(id[:], other[:], func(a, b any) bool { return a == b || isUnknown(a) || isUnknown(b) })
}

func isUnknown(value any) bool {
	_, unknown := value.(model.Unknown)
	return unknown
}

// blurred returns a patch that changes the same parts in a way that is not known.
func blurred(patch map[string]any) map[string]any {
	patch = maps.Clone(patch)
	for _, part := range [...]string{"data", "stringData", "labels", "annotations", "templateAnnotations", "env"} {
		if patch[part] != nil {
			patch[part] = model.Unknown{}
		}
	}
	return patch
}

func apply(patch, body map[string]any) {
	template := []string{"spec", "template"}
	switch body["kind"] {
	case "Pod":
		template = nil
	case "CronJob":
		template = []string{"spec", "jobTemplate", "spec", "template"}
	}
	addEntries(patch["data"], body, "data")
	addEntries(patch["stringData"], body, "stringData")
	addEntries(patch["labels"], body, "metadata", "labels")
	addEntries(patch["annotations"], body, "metadata", "annotations")
	addEntries(patch["templateAnnotations"], body, slices.Concat(template, []string{"metadata", "annotations"})...)
	if patch["env"] == nil {
		return
	}
	spec := reach(body, slices.Concat(template, []string{"spec"}))
	for _, role := range [...]string{"container", "initContainer"} {
		containers, _ := spec[role+"s"].([]any)
		for _, container := range containers {
			if container, ok := container.(map[string]any); ok && patch[role] != nil {
				addVariables(patch["env"], patch[role], container)
			}
		}
	}
}

// reach returns the map at a path, and makes what is missing of it. It is nil below an unknown value.
func reach(body map[string]any, path []string) map[string]any {
	for _, name := range path {
		if body != nil && body[name] == nil {
			body[name] = map[string]any{}
		}
		body, _ = body[name].(map[string]any)
	}
	return body
}

func addEntries(entries any, body map[string]any, path ...string) {
	if entries == nil {
		return
	}
	known, isKnown := entries.(map[string]any)
	if !isKnown {
		known = map[string]any{model.UnknownKey: entries}
	}
	if into := reach(body, path); into != nil {
		maps.Copy(into, known)
	}
}

func addVariables(added, containerName any, container map[string]any) {
	uncertain := isUnknown(containerName) || isUnknown(container["name"])
	if !uncertain && containerName != container["name"] || isUnknown(container["env"]) {
		return
	}
	variables, isKnown := added.([]any)
	if uncertain || !isKnown {
		variables = []any{model.Unknown{Spread: true}}
	}
	env, _ := container["env"].([]any)
	for _, variable := range variables {
		name := nameOf(variable)
		if at := slices.IndexFunc(env, func(other any) bool { return name != "" && nameOf(other) == name }); at >= 0 {
			env[at] = variable
		} else {
			env = append(env, variable)
		}
	}
	container["env"] = env
}

func nameOf(variable any) string {
	body, _ := variable.(map[string]any)
	name, _ := body["name"].(string)
	return name
}
