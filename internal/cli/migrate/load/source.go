package load

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"slices"
	"strings"
)

// Source is a Go file under rewrite. It is edited as text, so that comments and layout stay.
type Source struct {
	path    string
	Package *Unit
	saved   []byte // as it is on disk, or nil for a new file
	first   []byte // the text before any edit
	Text    []byte
	Syntax  *ast.File
	// history holds each round's edits, to find a place again before or after them.
	history [][]Edit
	// Callers holds, for each function of a file of helpers, the place that first needed it.
	Callers map[string]Remark
	// taken caches the result of Names.
	taken map[string]bool
}

// Edit replaces the bytes from one offset up to another.
type Edit struct {
	Start, End int
	Text       string
}

// HoldsHelpers is true of the files that a migration adds.
func (s *Source) HoldsHelpers() bool { return s.saved == nil }

func (s *Source) isTest() bool { return strings.HasSuffix(s.path, "_test.go") }

// IsEdited is true once a rewrite has touched the file.
func (s *Source) IsEdited() bool { return len(s.history) > 0 }

func (s *Source) parse(fset *token.FileSet) (err error) {
	s.taken = nil
	s.Syntax, err = parser.ParseFile(fset, s.path, s.Text, parser.ParseComments)
	return err
}

// Offset returns where a position is in the current text.
func (s *Source) Offset(pos token.Pos) int { return int(pos - s.Syntax.FileStart) }

// TextOf returns a node as it is written.
func (s *Source) TextOf(node ast.Node) string {
	return string(s.Text[s.Offset(node.Pos()):s.Offset(node.End())])
}

// Rewrite applies edits that do not overlap, and parses the result. Edits at one offset keep their order.
func (p *Program) Rewrite(s *Source, edits []Edit) error {
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End)) })
	s.Text = spliced(s.Text, edits)
	s.history = append(s.history, edits)
	return s.parse(p.Fset)
}

func spliced(text []byte, sorted []Edit) []byte {
	var result []byte
	copied := 0
	for _, e := range sorted {
		result = append(append(result, text[copied:e.Start]...), e.Text...)
		copied = e.End
	}
	return append(result, text[copied:]...)
}

// lines returns the line of an offset before all edits and after them.
func (s *Source) lines(offset, edits int) (before, after int) {
	early, late := offset, offset
	for _, round := range slices.Backward(s.history[:edits]) {
		for _, e := range round {
			if early > e.Start {
				early = max(e.Start, early-len(e.Text)+e.End-e.Start)
			}
		}
	}
	for _, round := range s.history[edits:] {
		for _, e := range slices.Backward(round) {
			if late >= e.Start {
				late = max(e.Start, late+len(e.Text)-e.End+e.Start)
			}
		}
	}
	line := func(text []byte, offset int) int { return 1 + bytes.Count(text[:min(offset, len(text))], []byte("\n")) }
	return line(s.first, early), line(s.Text, late)
}

// content returns the file to write. It goes through gofmt only if it had been through it before.
func (s *Source) content() []byte {
	if !s.IsEdited() {
		return s.saved
	}
	text := s.Text
	if tidy, _ := format.Source(s.first); s.saved == nil || bytes.Equal(tidy, s.first) {
		if formatted, err := format.Source(text); err == nil {
			text = formatted
		}
	}
	return savedLike(s.saved, text)
}

const byteOrderMark = "\uFEFF"

// plainText drops what Windows editors add. savedLike puts it back.
func plainText(saved []byte) []byte {
	text := bytes.TrimPrefix(saved, []byte(byteOrderMark))
	if usesCRLF(text) {
		return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	}
	return text
}

func savedLike(saved, text []byte) []byte {
	if usesCRLF(saved) {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	if bytes.HasPrefix(saved, []byte(byteOrderMark)) {
		return append([]byte(byteOrderMark), text...)
	}
	return text
}

func usesCRLF(text []byte) bool {
	lines := bytes.Count(text, []byte("\n"))
	return lines > 0 && bytes.Count(text, []byte("\r\n")) == lines
}

// Names returns every unqualified name in the file, and those that its package declares.
func (s *Source) Names() map[string]bool {
	if s.taken != nil {
		return s.taken
	}
	s.taken = map[string]bool{}
	for _, sibling := range s.Package.Files {
		for name := range sibling.Syntax.Scope.Objects {
			s.taken[name] = true
		}
	}
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			ast.Inspect(node.X, visit)
			return false
		case *ast.Ident:
			s.taken[node.Name] = true
		}
		return true
	}
	for _, decl := range s.Syntax.Decls {
		ast.Inspect(decl, visit)
	}
	return s.taken
}
