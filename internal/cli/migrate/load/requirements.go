package load

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	gomodule "golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/kubesynth/kubesynth/internal/cli/migrate/gotype"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

const replaceAdvice = "Point the module at a copy of it, and run the command again:\n\tgo mod edit -replace " + gotype.KubesynthPath + "=FOLDER"

// editDraft returns the draft's new text.
func (m *module) editDraft(change func(*modfile.File) error) ([]byte, error) {
	text, err := os.ReadFile(m.draft)
	if err != nil {
		return nil, err
	}
	draft, err := modfile.Parse(m.draft, text, nil)
	if err == nil {
		err = change(draft)
	}
	if err != nil {
		return nil, err
	}
	draft.Cleanup()
	text = modfile.Format(draft.Syntax)
	return text, os.WriteFile(m.draft, text, 0o600)
}

// swapRequirements puts kubesynth in the place of the official modules, so that nothing asks for those.
func (p *Program) swapRequirements(draft *modfile.File) (err error) {
	version := p.version
	for _, replaced := range draft.Replace {
		if replaced.Old.Path == gotype.KubesynthPath {
			version = cmp.Or(replaced.Old.Version, "v0.0.0")
		}
	}
	if !isRequired(draft, gotype.KubesynthPath) {
		if version == "" || version != semver.Canonical(version) {
			return errors.New("go.mod does not say where kubesynth comes from. " + replaceAdvice)
		}
		addRequirement(draft, &modfile.Require{Mod: gomodule.Version{Path: gotype.KubesynthPath, Version: version}})
	}
	for _, required := range p.original.Require {
		if p.isModule(required.Mod.Path) {
			err = errors.Join(err, draft.DropRequire(required.Mod.Path))
		}
	}
	return err
}

func isRequired(file *modfile.File, path string) bool {
	return slices.ContainsFunc(file.Require, func(required *modfile.Require) bool { return required.Mod.Path == path })
}

// addRequirement keeps direct and indirect requirements in their own blocks, which AddRequire does not.
func addRequirement(file *modfile.File, added *modfile.Require) {
	file.SetRequireSeparateIndirect(append(file.Require, added))
}

// RequireKubesynth swaps the requirements, and returns the paths of that version's generated packages by name.
func (p *Program) RequireKubesynth(ctx context.Context) (map[string]string, error) {
	m := p.module
	if _, err := m.editDraft(p.swapRequirements); err != nil {
		return nil, err
	}
	out, err := m.list(ctx, m.root, append(m.goFlags(), "-find", "-f", "{{.Dir}}", gotype.KubesynthPath+"/kubernetes/provider")...)
	provider := strings.TrimSpace(string(out))
	switch {
	case err != nil && !strings.Contains(err.Error(), gotype.KubesynthPath):
		return nil, err
	case provider == "":
		return nil, errors.Join(err, errors.New("the go command cannot load kubesynth. "+replaceAdvice))
	}
	return GeneratedPackages(filepath.Dir(provider))
}

// GeneratedPackages reads kubesynth's folder "kubernetes", outside which only two resources live.
func GeneratedPackages(dir string) (map[string]string, error) {
	folders, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	available := map[string]string{"cronjobv1": gotype.KubesynthPath + "/cronjobv1", "clusterrole": gotype.KubesynthPath + "/clusterrole"}
	for _, folder := range folders {
		if name := folder.Name(); fields.Families[name] == "" {
			available[name] = gotype.KubesynthPath + "/kubernetes/" + name
		}
	}
	return available, nil
}

// requireImports completes the draft. The go command records all that a build needs only for
// packages that the module itself imports, so it is shown one that imports them all.
func (p *Program) requireImports(ctx context.Context) error {
	m, text := p.module, []byte("package imports\n")
	for _, path := range p.externalImports() {
		text = fmt.Appendf(text, "import _ %q\n", path)
	}
	const folder = "kubesynth-migrate-imports"
	file, overlayFile := filepath.Join(filepath.Dir(m.draft), "imports.go"), filepath.Join(filepath.Dir(m.draft), "overlay.json")
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": {filepath.Join(m.root, folder, "imports.go"): file}})
	if err := errors.Join(err, os.WriteFile(file, text, 0o600), os.WriteFile(overlayFile, overlay, 0o600)); err != nil {
		return err
	}
	_, err = m.list(ctx, m.root, append(m.goFlags(), "-overlay="+overlayFile, "./"+folder)...)
	return err
}

// finalFiles returns go.mod and go.sum. The official modules stay while something imports them.
func (p *Program) finalFiles() (goMod, goSum []byte, err error) {
	var dropped []string
	goMod, err = p.editDraft(func(draft *modfile.File) (err error) {
		for _, r := range p.original.Require {
			switch {
			case isRequired(draft, r.Mod.Path) || !p.isModule(r.Mod.Path):
			case p.StillOfficial:
				addRequirement(draft, &modfile.Require{Mod: r.Mod, Indirect: r.Indirect})
			default:
				dropped = append(dropped, r.Mod.Path)
			}
		}
		for _, replaced := range p.original.Replace {
			if slices.Contains(dropped, replaced.Old.Path) {
				err = errors.Join(err, draft.DropReplace(replaced.Old.Path, replaced.Old.Version))
			}
		}
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	sums, err := os.ReadFile(p.draftSum())
	for line := range bytes.Lines(sums) {
		if path, _, _ := bytes.Cut(line, []byte(" ")); !slices.Contains(dropped, string(path)) {
			goSum = append(goSum, line...)
		}
	}
	return savedLike(p.goMod, goMod), savedLike(p.goSum, goSum), err
}
