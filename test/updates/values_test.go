package updates

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// This file proposes values. Most are guesses: only those with which the real stack creates an object are used.

// examples holds the values that the seeds give each sort of field.
type examples map[string][]any

// sorts returns the keys of the fields that may take the same values, the most alike first.
func (f *field) sorts() []string {
	owner := f.parent.known.Child
	sorts := []string{fields.Kind(owner.Config.Subject) + "." + f.name, owner.APIType + "." + f.name}
	if f.children != nil {
		return append(sorts, f.known.Child.APIType+fmt.Sprint(" ", len(f.children)), fields.Kind(f.known.Child.Config.Subject))
	}
	return append(sorts, f.name+" "+f.typ.FriendlyName())
}

func (e examples) learn(parent *field, block object) {
	for _, f := range parent.settable() {
		values := []any{block[f.name]}
		if f.children != nil {
			values = nil
			for _, item := range items(block[f.name]) {
				e.learn(f, item)
				values = append(values, item)
			}
		}
		for _, sort := range f.sorts() {
			e[sort] = distinct(append(e[sort], values...))
		}
	}
}

// of returns values for an attribute, or single blocks.
func (e examples) of(f *field) (values []any) {
	for _, value := range f.known.Facts.Enum {
		if values = append(values, value); f.typ.IsCollectionType() {
			values[len(values)-1] = []any{value}
		}
	}
	for _, sort := range f.sorts() {
		values = append(values, e[sort]...)
	}
	if f.children == nil {
		values = append(values, guesses(f.typ)...)
	}
	return distinct(values)
}

func guesses(typ cty.Type) (values []any) {
	switch {
	case typ == cty.Bool:
		return []any{true, false}
	case typ == cty.Number:
		return []any{7.0, 1.0}
	case typ == cty.String:
		return []any{"alpha", "7"}
	case typ.IsMapType():
		return []any{object{"alpha": "7"}}
	}
	for _, element := range guesses(typ.ElementType()) {
		values = append(values, []any{element})
	}
	return values
}

var lastNumber = regexp.MustCompile(`(\d+)(\D*)$`)

// near returns values that differ a little from an attribute's.
func near(value any) (values []any) {
	switch value := value.(type) {
	case bool:
		return []any{!value}
	case float64:
		return []any{value + 1, value - 1}
	case string:
		if parts := lastNumber.FindStringSubmatch(value); parts != nil {
			number, _ := strconv.Atoi(parts[1])
			values = append(values, fmt.Sprintf("%s%0*d%s", strings.TrimSuffix(value, parts[0]), len(parts[1]), number+1, parts[2]))
		}
		return append(values, value+"b")
	case []any:
		for _, last := range value[max(len(value)-1, 0):] {
			for _, other := range near(last) {
				values = append(values, append(slices.Clone(value[:len(value)-1]), other))
			}
		}
	case object:
		for _, key := range sorted(value) {
			values = append(values, with(value, key, near(value[key])[0]))
		}
		values = append(values, with(value, "beta", "7"))
		if len(value) > 1 {
			values = append(values, with(value, sorted(value)[0], nil))
		}
	}
	return values
}

// identifying are the fields in which the items of some list must differ.
var identifying = strings.Fields("name port container_port host_port node_port mount_path device_path path key topology_key ip")

// siblings returns blocks that are like one, and may stand in the same list.
func siblings(block object) []object {
	renamed, apart := block, block
	for _, name := range identifying {
		others := near(block[name])
		if _, isBlock := block[name].(object); isBlock || len(others) == 0 {
			continue
		}
		if name == "name" {
			renamed = with(renamed, name, others[0])
		} else {
			apart = with(apart, name, others[0])
		}
	}
	if metadata, has := block["metadata"].(object); has {
		apart = with(apart, "metadata", siblings(metadata)[0])
	}
	return distinct([]object{with(apart, "name", renamed["name"]), apart, block})
}

// distinct drops nil and repeated values.
func distinct[T any](values []T) []T {
	seen := map[string]bool{"null": true}
	return slices.DeleteFunc(values, func(value T) bool {
		text := asJSON(value)
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}
