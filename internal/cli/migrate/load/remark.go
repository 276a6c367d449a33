package load

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/cli/migrate/flow"
)

// Remark is a finding whose line is not known yet, since later edits may move it.
type Remark struct {
	file         *Source
	offset       int // -1 for the whole file
	edits        int // how many rounds had edited the file when the offset was taken
	message, fix string
}

func remarkOnFile(path, message, fix string) Remark {
	return Remark{file: &Source{path: path}, offset: -1, message: message, fix: fix}
}

// Findings keeps the first remark about each line, since the later ones follow from it.
// It records in written where each position is once the files are written.
func (p *Program) Findings(severity diag.Severity, remarks []Remark, written map[diag.Position]diag.Position) []diag.Finding {
	var findings []diag.Finding
	seen := map[string]bool{}
	for _, r := range remarks {
		finding := diag.Finding{Severity: severity, Position: diag.Position{File: p.display(r.file.path)}, Message: r.message, Remedy: r.fix}
		key, moved := finding.String(), finding.Position
		if r.offset >= 0 {
			finding.Position.Line, moved.Line = r.file.lines(r.offset, r.edits)
			key = finding.Position.String()
		}
		if !seen[key] {
			seen[key], written[finding.Position] = true, moved
			findings = append(findings, finding)
		}
	}
	slices.SortStableFunc(findings, func(a, b diag.Finding) int {
		return cmp.Or(cmp.Compare(a.Position.File, b.Position.File), cmp.Compare(a.Position.Line, b.Position.Line))
	})
	return findings
}

// Problem reports a place that cannot be rewritten safely.
func (p *Program) Problem(at token.Pos, message, fix string) {
	p.Problems = append(p.Problems, p.RemarkAt(at, message, fix))
}

// RemarkAt returns a remark about a position in the current text. One about a helper, which the
// user has never seen, goes where the helper is called.
func (p *Program) RemarkAt(at token.Pos, message, fix string) Remark {
	file := p.FileOf(at)
	for _, decl := range file.Syntax.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok && flow.Contains(function, at) {
			if moved, isHelper := file.Callers[function.Name.Name]; isHelper {
				moved.message, moved.fix = message, fix
				return moved
			}
		}
	}
	return Remark{file: file, offset: file.Offset(at), edits: len(file.history), message: message, fix: fix}
}
