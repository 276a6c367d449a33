package tree

import (
	"strconv"
	"sync"

	"github.com/kubesynth/kubesynth/internal/tokens"
)

// Referent is what a getter's token leads back to.
type Referent interface {
	// Literal returns the value as JSON data whose strings are templates, if the program decides it.
	Literal() (value any, decided bool)
}

// referents last as long as cdktf's tokens do. A key is a token as a template, or a resolvable that has none yet.
var referents sync.Map

// Refer records what a token or a resolvable leads to.
func Refer(reference any, to Referent) { referents.Store(reference, to) }

// ForgetReferents is for when the tokens have lost their meaning.
func ForgetReferents() { referents.Clear() }

// ReferentOf returns what a token or a resolvable leads to, or nil.
func ReferentOf(reference any) Referent {
	found, _ := referents.Load(reference)
	referent, _ := found.(Referent)
	return referent
}

// maxHops ends a chain of references that leads back to itself.
const maxHops = 32

// substitute returns what a template evaluates to, as JSON data, if all its tokens lead to literals. Where some
// lead to text and others do not, it returns the template with that text in their place.
func substitute(template string, hops *int) (value any, changed bool) {
	literalOf := func(token string) (value any, decided bool) {
		referent := ReferentOf(token)
		if referent == nil || *hops == 0 {
			return nil, false
		}
		if value, decided = referent.Literal(); decided {
			if further, ok := value.(string); ok && tokens.InString(further) {
				*hops--
				value, _ = substitute(further, hops)
			}
		}
		return value, decided
	}
	if value, decided := literalOf(template); decided {
		return value, true
	}
	replaced := tokens.ReplaceWithText(template, func(token string) (string, bool) {
		switch value, _ := literalOf(token); value := value.(type) {
		case string:
			return tokens.Text(value)
		case float64:
			return strconv.FormatFloat(value, 'f', -1, 64), true
		default:
			return "", false
		}
	})
	return replaced, replaced != template
}

// LeadsToLiterals reports whether the program decides all that a template evaluates to.
func LeadsToLiterals(template string) bool {
	value, _ := substitute(template, new(maxHops))
	return BuildDynamic(value).Expressions() == nil
}

// ResolveReferences makes each reference to a literal known, and then shows met each node that had
// a token, with its former template. A tree so changed serves checks only.
func (n *Node) ResolveReferences(met func(template string, n *Node)) {
	n.Walk(func(n *Node) {
		template := n.template
		if !n.unknown || n.kind != stringKind && n.kind != expressionKind || !tokens.InString(template) {
			return
		}
		value, changed := substitute(template, new(maxHops))
		switch value.(type) {
		case []any, map[string]any:
			changed = changed && !n.isResolvedPart() // It may hold a reference to itself.
		}
		if changed {
			n.unknown, n.source, n.template, n.resolved = false, nil, "", true
			n.fillDynamic(value)
		}
		met(template, n)
	})
}

func (n *Node) isResolvedPart() bool {
	return n.parent != nil && (n.parent.resolved || n.parent.isResolvedPart())
}

// IsAtFixedPlace reports whether no dynamic block or set decides what is at the node's path.
func (n *Node) IsAtFixedPlace() bool {
	for ; n.parent != nil; n = n.parent {
		if _, exact := n.parent.Len(); !exact && n.parent.kind != objectKind || n.field != nil && n.field.Set {
			return false
		}
	}
	return true
}

// ReferentsIn returns what the tokens in a template lead to.
func ReferentsIn(template string) (found []Referent) {
	for _, token := range tokens.All(template) {
		if referent := ReferentOf(token); referent != nil {
			found = append(found, referent)
		}
	}
	return found
}
