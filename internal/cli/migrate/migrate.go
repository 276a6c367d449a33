// Package migrate moves a Go program from the official Kubernetes bindings to kubesynth.
//
// It never reads the official module. It rewrites the imports, type-checks the program against
// our packages, and mends each value that our stricter types refuse. One mend can uncover the
// next, so this repeats in rounds until nothing changes. What is then still wrong, or compiles
// but would mean something else, is a problem. All of it happens in memory.
package migrate

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/diag"
)

// Options says what to migrate.
type Options struct {
	// Dir is the folder that patterns and reported paths are relative to.
	Dir string
	// Patterns name packages as they do for the go command.
	Patterns []string
	// Version is the kubesynth version to require if go.mod neither requires nor replaces one.
	Version string
	// Env is the go command's environment, or nil for that of this process.
	Env []string
}

// Result is a migration that has not been written yet.
type Result struct {
	// Files are the files that change, sorted by name.
	Files []File
	// Problems are the places that could not be rewritten safely.
	Problems []diag.Finding
	// Notes need no action before the program runs.
	Notes []diag.Finding

	// written holds, for each finding's position, where that is once the files are written.
	written map[diag.Position]diag.Position
}

// Describe returns a problem or a note in the form of a compiler's message.
func Describe(f diag.Finding) string {
	if f.Severity == diag.Notice {
		f.Message = "note: " + f.Message
	}
	return f.Brief() + "\n\t" + f.Remedy
}

// Plan works out a migration. It changes no file of the program.
func Plan(ctx context.Context, options Options) (*Result, error) {
	scratch, err := os.MkdirTemp("", "kubesynth-migrate-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()

	mod, err := openModule(options, scratch)
	if err != nil {
		return nil, err
	}
	prog, err := readProgram(ctx, mod, options.Patterns)
	if err != nil {
		return nil, err
	}
	if len(prog.packages) > 0 {
		if err := prog.migrate(ctx); err != nil {
			return nil, err
		}
	}
	return prog.result()
}

// maxRounds is far above what the deepest config needs, and only stops a rewrite that never settles.
const maxRounds = 100

func (p *program) migrate(ctx context.Context) error {
	if err := p.module.swapRequirements(p.bindings); err != nil {
		return err
	}
	available, err := p.module.findKubesynth(ctx)
	if err != nil {
		return err
	}
	if _, err := p.apply(p.rewriteImports(available)); err != nil {
		return err
	}
	if err := p.loadDependencies(ctx); err != nil {
		return err
	}
	if _, err := p.apply(p.check().pointHandles()); err != nil {
		return err
	}
	for range maxRounds {
		if err := ctx.Err(); err != nil {
			return err
		}
		current := p.check()
		changed, err := p.apply(current.mend())
		if err == nil && !changed {
			changed, err = p.apply(current.dropUnusedImports())
		}
		if err != nil {
			return err
		}
		if !changed {
			current.report()
			return p.module.requireImports(ctx, p.externalImports())
		}
	}
	return fmt.Errorf("the rewrite did not settle in %d rounds; this is a bug in kubesynth", maxRounds)
}

func (p *program) result() (*Result, error) {
	result := &Result{written: map[diag.Position]diag.Position{}}
	for _, pkg := range p.packages {
		for _, file := range pkg.files {
			switch content := file.content(); {
			case slices.Equal(content, file.saved):
			case pkg.selected:
				result.Files = append(result.Files, File{path: file.path, old: file.saved, new: content})
			default:
				p.problems = append(p.problems, remark{file: file, offset: -1,
					message: "this file has to change together with the packages that were named",
					fix:     fmt.Sprintf("Name %s too, or migrate ./... at once.", pkg.path)})
			}
		}
	}
	if len(p.packages) > 0 {
		settings, err := p.updateSettings()
		if err != nil {
			return nil, err
		}
		result.Files = append(result.Files, settings...)
	}
	for i := range result.Files {
		result.Files[i].Name = p.module.display(result.Files[i].path)
	}
	slices.SortFunc(result.Files, func(a, b File) int { return cmp.Compare(a.Name, b.Name) })
	result.Notes = p.findings(diag.Notice, p.notes, result.written)
	result.Problems = p.findings(diag.Error, p.problems, result.written)
	return result, nil
}

// remark is a finding whose line is not known yet, since later edits may move it.
type remark struct {
	file         *source
	offset       int // -1 for the whole file
	edits        int // how many rounds had edited the file when the offset was taken
	message, fix string
}

func remarkOnFile(path, message, fix string) remark {
	return remark{file: &source{path: path}, offset: -1, message: message, fix: fix}
}

// findings keeps the first remark about each line, since the later ones follow from it.
func (p *program) findings(severity diag.Severity, remarks []remark, written map[diag.Position]diag.Position) []diag.Finding {
	var findings []diag.Finding
	seen := map[string]bool{}
	for _, r := range remarks {
		finding := diag.Finding{Severity: severity, Position: diag.Position{File: p.module.display(r.file.path)}, Message: r.message, Remedy: r.fix}
		key, moved := Describe(finding), finding.Position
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

func (m *module) display(path string) string {
	if relative, err := filepath.Rel(m.dir, path); err == nil {
		return filepath.ToSlash(relative)
	}
	return path
}
