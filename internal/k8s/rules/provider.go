package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// This file is what the provider's quirks share.

// isSent reports whether the provider sends a value of a config to be stored.
func isSent(n *node) bool {
	for owner := n.Owner(); owner != nil; n, owner = owner, owner.Owner() {
		if isDropped(n, owner) {
			return false
		}
	}
	return !strings.HasPrefix(kindOf(n.Root()), "data.")
}

// isDropped reports whether the provider leaves a block out of its list.
func isDropped(block, owner *node) bool {
	for _, list := range owner.Items() {
		if index := slices.Index(list.Items(), block); index >= 0 {
			facts := factsOf(list)
			return index > 0 && facts.FirstOnly() || facts.LostAfterBlank && blank(first(list)) || facts.SkipsBlank && blank(block)
		}
	}
	return false
}

// factsOf returns the table's row for a field of a typed block, which is empty if the table lacks the field.
func factsOf(value *node) *fields.Field {
	return cmp.Or(fields.BlockOf(value.Owner().Schema().Subject).Field(value.Field().Name), &fields.Field{})
}

func cutTo32Bits(number float64) float64 { return float64(int32(int64(number))) }

// blank reports whether a block holds nothing but empty text and empty collections. Unless one
// of its fields has a default, the provider reads such a block as nil.
func blank(block *node) bool {
	return block.Schema() != nil && !slices.ContainsFunc(block.Items(), func(value *node) bool {
		kind := value.Field().Type.Kind
		return !lacks(value) || value.IsKnown() && (kind == schema.Number || kind == schema.Bool)
	})
}
