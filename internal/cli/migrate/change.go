package migrate

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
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
	file *source
	edit
}

type newImport struct {
	file       *source
	name, path string
}

func (p *program) fileOf(pos token.Pos) *source {
	for _, pkg := range p.packages {
		for _, file := range pkg.files {
			if file.syntax.FileStart <= pos && pos <= file.syntax.FileEnd {
				return file
			}
		}
	}
	return nil
}

func (c *change) replace(file *source, start, end token.Pos, text string) {
	c.edits = append(c.edits, fileEdit{file, edit{file.offset(start), file.offset(end), text}})
}

func (c *change) wrap(file *source, node ast.Node, before, after string) {
	c.replace(file, node.Pos(), node.Pos(), before)
	c.replace(file, node.End(), node.End(), after)
}

// apply makes each change that touches none before it. The next round finds the others again.
func (p *program) apply(changes []*change) (changed bool, err error) {
	edits := map[*source][]edit{}
	var imports []newImport
	var helpers []*helper
	for _, c := range changes {
		if slices.ContainsFunc(c.edits, func(e fileEdit) bool { return slices.ContainsFunc(edits[e.file], e.touches) }) {
			continue
		}
		for _, e := range c.edits {
			edits[e.file] = append(edits[e.file], e.edit)
		}
		imports, helpers = append(imports, c.imports...), append(helpers, c.helpers...)
	}
	for _, h := range helpers {
		if !h.written {
			h.written = true
			edits[h.file] = append(edits[h.file], edit{len(h.file.text), len(h.file.text), "\n" + h.text})
			imports = append(imports, h.imports...)
		}
	}
	for _, file := range p.files() {
		added := map[string]string{}
		for _, wanted := range imports {
			if wanted.file == file {
				added[wanted.name] = wanted.path
			}
		}
		if len(edits[file]) == 0 {
			continue
		}
		file.rewrite(append(file.addImports(added), edits[file]...))
		if err := file.parse(p.fset); err != nil {
			return false, fmt.Errorf("a rewrite gave invalid Go, which is a bug in kubesynth: %w", err)
		}
	}
	return len(edits) > 0, nil
}

func (e edit) touches(other edit) bool { return e.start <= other.end && other.start <= e.end }

// addImports puts new imports into the last import declaration.
func (s *source) addImports(added map[string]string) []edit {
	if len(added) == 0 {
		return nil
	}
	specs := ""
	for _, name := range slices.Sorted(maps.Keys(added)) {
		specs += "\t" + importSpec(name, added[name]) + "\n"
	}
	insert := func(at int, text string) edit { return edit{at, at, text} }
	var last *ast.GenDecl
	for _, decl := range s.syntax.Decls {
		if general, ok := decl.(*ast.GenDecl); ok && general.Tok == token.IMPORT && (len(general.Specs) != 1 || s.textOf(general.Specs[0]) != `"C"`) {
			last = general
		}
	}
	if last == nil {
		return []edit{insert(s.afterComment(s.syntax.Name.End()), "\n\nimport (\n"+specs+")")}
	}
	if !last.Lparen.IsValid() {
		return []edit{insert(s.offset(last.Specs[0].Pos()), "(\n\t"), insert(s.afterComment(last.End()), "\n"+specs+")")}
	}
	closing := s.offset(last.Rparen)
	if s.text[closing-1] != '\n' {
		specs = "\n" + specs
	}
	return []edit{insert(closing, specs)}
}

// afterComment returns the offset of a place, or the end of its line if only a comment follows it.
func (s *source) afterComment(pos token.Pos) int {
	at := s.offset(pos)
	if rest, _, _ := bytes.Cut(s.text[at:], []byte("\n")); bytes.HasPrefix(bytes.TrimSpace(rest), []byte("//")) {
		return at + len(rest)
	}
	return at
}
