package k8s

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// This file words the table of updates for doc comments. A shared type has one comment for all its uses.

// A use is a field in one resource type.
type use struct {
	// owner is the resource's kind, or its type if it makes no object of its own.
	owner  string
	path   []string
	update fields.Update
}

type fieldUses struct {
	field *schema.Field
	uses  []use
}

// usesByField is by subject, a dot and name.
var usesByField = sync.OnceValue(func() map[string]fieldUses {
	all := map[string]fieldUses{}
	for _, resource := range fields.Resources {
		owner := resource.Kind
		if resource.Effect == fields.Patches || resource.Effect == fields.Adopts {
			owner = fields.Kind(resource.Type)
		}
		var walk func(block *fields.Block, above []string)
		walk = func(block *fields.Block, above []string) {
			for _, planned := range block.Config.Fields {
				key, path := block.Config.Subject+"."+planned.Name, append(slices.Clip(above), planned.Name)
				all[key] = fieldUses{planned, append(all[key].uses, use{owner, path, fields.UpdateOf(resource.Type, strings.Join(path, "."))})}
				if child := block.Field(planned.Name).Child; child != nil && child.Config != nil {
					walk(child, path)
				}
			}
		}
		walk(resource.Root(), nil)
	}
	return all
})

var effects = []struct {
	outcome fields.Outcome
	words   string
}{
	{fields.Replaces, "replaces the resource"},
	{fields.Refused, "fails on a deployed object"},
	{fields.Ignored, "is ignored on a deployed object"},
	{fields.Stays, "keeps the old value"},
}

type edit struct {
	verb    string
	outcome func(fields.Update) fields.Outcome
}

// editsOf returns the edits that a field allows.
func editsOf(field *schema.Field) (edits []edit) {
	change := edit{"changing", func(u fields.Update) fields.Outcome { return u.Change }}
	if field.Type.Innermost() != nil {
		change.verb = "resizing"
	}
	if field.Type.Kind != schema.Object {
		edits = []edit{change}
	}
	if field.Required || field.MinItems > 0 {
		return edits
	}
	set := edit{"setting", func(u fields.Update) fields.Outcome { return u.Set }}
	return slices.Concat([]edit{set}, edits, []edit{{"removing", func(u fields.Update) fields.Outcome { return u.Remove }}})
}

// updateNote says which edits of a field are not simply made in place, and where.
func updateNote(subject, name string) string {
	known, found := usesByField()[subject+"."+name]
	if !found || name == "id" {
		return ""
	}
	var sentences []string
	for _, effect := range effects {
		var order []string
		verbs := map[string][]string{}
		for _, edit := range editsOf(known.field) {
			// Where other edits of the field were made, one that was not is impossible, and contradicts nothing.
			possible := slices.DeleteFunc(slices.Clone(known.uses), func(u use) bool { return edit.outcome(u.update) == fields.Untried && u.update != fields.Update{} })
			if place, holds := where(possible, func(u use) bool { return edit.outcome(u.update) == effect.outcome }); holds {
				if verbs[place] = append(verbs[place], edit.verb); len(verbs[place]) == 1 {
					order = append(order, place)
				}
			}
		}
		for _, place := range order {
			edits := series(verbs[place], "or")
			sentences = append(sentences, strings.ToUpper(edits[:1])+edits[1:]+" this "+effect.words+place+".")
		}
	}
	if _, holds := where(known.uses, func(u use) bool { return u.update.Inherited }); holds {
		sentences = append(sentences, "If it is not set, it may take its value from the item that had the same index before.")
	}
	return strings.Join(sentences, " ")
}

// where returns the words that limit a claim to the uses of which it is true. They are empty if that is all.
func where(uses []use, isTrue func(use) bool) (words string, holds bool) {
	isFalse := func(u use) bool { return !isTrue(u) }
	places := map[string]bool{}
	for _, u := range slices.DeleteFunc(slices.Clone(uses), isFalse) {
		depth := 0
		for depth < len(u.path) && slices.ContainsFunc(uses, func(other use) bool {
			return isFalse(other) && other.owner == u.owner && len(other.path) >= depth && slices.Equal(other.path[:depth], u.path[:depth])
		}) {
			depth++
		}
		places[strings.Join(slices.Concat([]string{u.owner}, u.path[:depth]), ".")] = true
	}
	if len(places) == 0 || !slices.ContainsFunc(uses, isFalse) {
		return "", len(places) > 0
	}
	return " in " + series(slices.Sorted(maps.Keys(places)), "and"), true
}

func series(words []string, conjunction string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}
