package migrate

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

// source is a Go file under rewrite. It is edited as text, so that comments and layout stay.
type source struct {
	path   string
	pkg    *unit
	saved  []byte // as it is on disk, or nil for a new file
	first  []byte // the text before any edit
	text   []byte
	syntax *ast.File
	// history holds each round's edits, to find a place again before or after them.
	history [][]edit
	// migrated holds the paths that took the place of official imports.
	migrated map[string]bool
	// taken caches the result of names.
	taken map[string]bool
}

type edit struct {
	start, end int
	text       string
}

// holdsHelpers is true of the files that a migration adds.
func (s *source) holdsHelpers() bool { return s.saved == nil }

func (s *source) isTest() bool { return strings.HasSuffix(s.path, "_test.go") }

func (s *source) parse(fset *token.FileSet) (err error) {
	s.taken = nil
	s.syntax, err = parser.ParseFile(fset, s.path, s.text, parser.ParseComments)
	return err
}

func (s *source) offset(pos token.Pos) int { return int(pos - s.syntax.FileStart) }

func (s *source) textOf(node ast.Node) string {
	return string(s.text[s.offset(node.Pos()):s.offset(node.End())])
}

func (s *source) remark(pos token.Pos, message, fix string) remark {
	return remark{file: s, offset: s.offset(pos), edits: len(s.history), message: message, fix: fix}
}

// rewrite applies edits that do not overlap. Those at one offset keep their order.
func (s *source) rewrite(edits []edit) {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end)) })
	s.text = spliced(s.text, edits)
	s.history = append(s.history, edits)
}

func spliced(text []byte, sorted []edit) []byte {
	var result []byte
	copied := 0
	for _, e := range sorted {
		result = append(append(result, text[copied:e.start]...), e.text...)
		copied = e.end
	}
	return append(result, text[copied:]...)
}

// lines returns the line of an offset before all edits and after them.
func (s *source) lines(offset, edits int) (before, after int) {
	early, late := offset, offset
	for _, round := range slices.Backward(s.history[:edits]) {
		for _, e := range round {
			if early > e.start {
				early = max(e.start, early-len(e.text)+e.end-e.start)
			}
		}
	}
	for _, round := range s.history[edits:] {
		for _, e := range slices.Backward(round) {
			if late >= e.start {
				late = max(e.start, late+len(e.text)-e.end+e.start)
			}
		}
	}
	line := func(text []byte, offset int) int { return 1 + bytes.Count(text[:min(offset, len(text))], []byte("\n")) }
	return line(s.first, early), line(s.text, late)
}

// content returns the file to write. It goes through gofmt only if it had been through it before.
func (s *source) content() []byte {
	if len(s.history) == 0 {
		return s.saved
	}
	text := s.text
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
