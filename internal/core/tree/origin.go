package tree

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// Origin says where a tree was written, and in which words.
type Origin struct {
	// Locate returns the user's spelling of a path, and the line of its value.
	Locate func(Path) (written string, at diag.Position)
	// Name returns what the user calls the last step of a path.
	Name func(Path) string
	// Advise may fit a finding's remedy to an API that lacks the config's fields. It may be nil.
	Advise func(Path, *diag.Finding)
}

// InGo is the origin of a Go struct. The position is asked for only when there is a finding.
func InGo(position func() diag.Position) *Origin {
	return &Origin{Name: GoName, Locate: func(path Path) (string, diag.Position) { return path.InGo(), position() }}
}

// InTerraform is the origin of a block in Terraform's JSON syntax, or in a plan.
func InTerraform(at diag.Position) *Origin {
	return &Origin{Name: Path.Last, Locate: func(path Path) (string, diag.Position) { return path.String(), at }}
}

var nowhere = InGo(func() diag.Position { return diag.Position{} })

// Last returns the last name in a path.
func (p Path) Last() string {
	if names := p.Names(); names != nil {
		return names[len(names)-1]
	}
	return ""
}

// GoName is [Path.Last] in Go's spelling.
func GoName(path Path) string {
	for _, step := range slices.Backward(path) {
		switch step := step.(type) {
		case *schema.Field:
			return step.GoName
		case string:
			return step
		}
	}
	return ""
}

// SetOrigin gives a root its origin, and returns it. Without one, a tree is spelt as in Go.
func (n *Node) SetOrigin(origin *Origin) *Node {
	n.origin = origin
	return n
}

// From returns the value that this one was derived from, or nil. For one that nobody set, it makes
// an absent node in the place where it would be written.
func (n *Node) From() *Node {
	if n.from != nil || n.parent == nil {
		return n.from
	}
	switch above := n.parent.From(); {
	case above == nil:
		return nil
	case n.field == nil && n.key == "":
		return above.Descend(int(n.index))
	case n.field == nil, above.typ.Kind == schema.Dynamic, above.typ.Struct != nil && above.typ.Struct.Keyed:
		key, _ := n.Key()
		return above.Descend(key)
	case above.typ.Kind == schema.List: // It stands for one object.
		return above.Descend(0).At(n.field.Twin...)
	default:
		return above.At(n.field.Twin...)
	}
}

// Written follows From to the value as the user wrote it.
func (n *Node) Written() *Node {
	if from := n.From(); from != nil {
		return from.Written()
	}
	return n
}

func (n *Node) located() (*Origin, Path) {
	written := n.Written()
	return cmp.Or(written.Root().origin, nowhere), written.Path()
}

// Locate returns the value's path in the user's own spelling, and its line.
func (n *Node) Locate() (written string, at diag.Position) {
	origin, path := n.located()
	return origin.Locate(path)
}

// Where is Locate for a sentence that names a second value.
func (n *Node) Where() string {
	written, _ := n.Locate()
	return written
}

// Name returns what the user calls the value's field.
func (n *Node) Name() string {
	origin, path := n.located()
	return origin.Name(path)
}

// Place returns a finding with the path, the line and the value of the node.
func (n *Node) Place(finding diag.Finding) diag.Finding {
	origin, path := n.located()
	finding.Path, finding.Position = origin.Locate(path)
	finding.Field = origin.Name(path)
	if finding.Value = n.Display(); origin.Advise != nil {
		origin.Advise(path, &finding)
	}
	return finding
}

// MarkSensitive keeps a value, with all that it contains and all that is derived from it, out of messages.
func (n *Node) MarkSensitive() { n.sensitive = true }

// IsSensitive reports whether the value, or one that contains it, must not be printed.
func (n *Node) IsSensitive() bool {
	for ; n != nil; n = n.parent {
		if n.sensitive || n.field != nil && n.field.Sensitive || n.from.IsSensitive() {
			return true
		}
	}
	return false
}

// Display returns a string, a number or a bool as source text, cut to fit a message. It is empty
// for any other value, and for a sensitive one.
func (n *Node) Display() string {
	const longest = 80
	switch {
	case n == nil || n.IsSensitive():
		return ""
	case !n.From().IsAbsent():
		return n.From().Display()
	case n.From() != nil && n.template == "" && n.number == 0 && !n.truth: // It stands for no value.
		return ""
	case n.kind != stringKind:
		text, _ := n.AsText()
		return text
	}
	shown := tokens.Elide(n.template)
	if runes := []rune(shown); len(runes) > longest {
		return strconv.Quote(string(runes[:longest])) + "..."
	}
	return strconv.Quote(shown)
}
