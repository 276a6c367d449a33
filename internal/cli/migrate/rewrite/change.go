package rewrite

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/kubesynth/kubesynth/internal/cli/migrate/load"
)

// change is a set of edits that make sense only together.
type change struct {
	edits   []fileEdit
	imports []newImport
	helpers []*helper
	// retyped lists the variables whose declarations this change has taken on.
	retyped []*types.Var
}

type fileEdit struct {
	file *load.Source
	load.Edit
}

type newImport struct {
	file       *load.Source
	name, path string
}

func (c *change) replace(file *load.Source, start, end token.Pos, text string) {
	c.edits = append(c.edits, fileEdit{file, load.Edit{Start: file.Offset(start), End: file.Offset(end), Text: text}})
}

func (c *change) wrap(file *load.Source, node ast.Node, before, after string) {
	c.replace(file, node.Pos(), node.Pos(), before)
	c.replace(file, node.End(), node.End(), after)
}

// apply makes each change that touches none before it. The next round finds the others again.
func apply(p *load.Program, changes []*change) (changed bool, err error) {
	edits := map[*load.Source][]load.Edit{}
	var imports []newImport
	var helpers []*helper
	touchesEarlier := func(e fileEdit) bool {
		return slices.ContainsFunc(edits[e.file], func(other load.Edit) bool { return e.Start <= other.End && other.Start <= e.End })
	}
	for _, c := range changes {
		if slices.ContainsFunc(c.edits, touchesEarlier) {
			continue
		}
		for _, e := range c.edits {
			edits[e.file] = append(edits[e.file], e.Edit)
		}
		imports, helpers = append(imports, c.imports...), append(helpers, c.helpers...)
	}
	for _, h := range helpers {
		if !h.written {
			h.written = true
			edits[h.file] = append(edits[h.file], insert(len(h.file.Text), "\n"+h.text))
			imports = append(imports, h.imports...)
		}
	}
	for _, file := range p.Files() {
		added := map[string]string{}
		for _, wanted := range imports {
			if wanted.file == file {
				added[wanted.name] = wanted.path
			}
		}
		if len(edits[file]) == 0 {
			continue
		}
		if err := p.Rewrite(file, append(addImports(file, added), edits[file]...)); err != nil {
			return false, fmt.Errorf("a rewrite gave invalid Go, which is a bug in kubesynth: %w", err)
		}
	}
	return len(edits) > 0, nil
}

func insert(at int, text string) load.Edit { return load.Edit{Start: at, End: at, Text: text} }

// addImports puts new imports into the last import declaration.
func addImports(s *load.Source, added map[string]string) []load.Edit {
	if len(added) == 0 {
		return nil
	}
	specs := ""
	for _, name := range slices.Sorted(maps.Keys(added)) {
		specs += "\t" + importSpec(name, added[name]) + "\n"
	}
	var last *ast.GenDecl
	for _, decl := range s.Syntax.Decls {
		if general, ok := decl.(*ast.GenDecl); ok && general.Tok == token.IMPORT && (len(general.Specs) != 1 || s.TextOf(general.Specs[0]) != `"C"`) {
			last = general
		}
	}
	if last == nil {
		return []load.Edit{insert(afterComment(s, s.Syntax.Name.End()), "\n\nimport (\n"+specs+")")}
	}
	if !last.Lparen.IsValid() {
		return []load.Edit{insert(s.Offset(last.Specs[0].Pos()), "(\n\t"), insert(afterComment(s, last.End()), "\n"+specs+")")}
	}
	closing := s.Offset(last.Rparen)
	if s.Text[closing-1] != '\n' {
		specs = "\n" + specs
	}
	return []load.Edit{insert(closing, specs)}
}

// afterComment returns the offset of a place, or the end of its line if only a comment follows it.
func afterComment(s *load.Source, pos token.Pos) int {
	at := s.Offset(pos)
	if rest, _, _ := bytes.Cut(s.Text[at:], []byte("\n")); bytes.HasPrefix(bytes.TrimSpace(rest), []byte("//")) {
		return at + len(rest)
	}
	return at
}
