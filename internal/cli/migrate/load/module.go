package load

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/kubesynth/kubesynth/internal/base/files"
)

// module is the user's Go module. The go command sees only a draft of its go.mod and go.sum.
type module struct {
	dir, root    string
	version      string
	env          []string
	goMod, goSum []byte
	original     *modfile.File
	draft        string
}

func openModule(options Options, scratch string) (*module, error) {
	dir, err := filepath.Abs(options.Dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, err
	}
	goMod, found := files.Find(dir, "go.mod")
	if !found {
		return nil, fmt.Errorf("%s is not in a Go module: run the command in the folder that holds the program's go.mod", dir)
	}
	m := &module{dir: dir, root: filepath.Dir(goMod), version: options.Version, env: options.Env, draft: filepath.Join(scratch, "go.mod")}
	if m.env == nil {
		m.env = os.Environ()
	}
	// The go command takes no draft of go.mod inside a workspace.
	m.env = append(slices.Clip(m.env), "GOWORK=off")
	if m.goMod, err = os.ReadFile(goMod); err != nil {
		return nil, err
	}
	if m.goSum, err = os.ReadFile(filepath.Join(m.root, "go.sum")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if m.original, err = modfile.Parse(m.display(goMod), plainText(m.goMod), nil); err != nil {
		return nil, err
	}
	if m.original.Module == nil {
		return nil, fmt.Errorf("%s has no module line", m.display(goMod))
	}
	return m, errors.Join(os.WriteFile(m.draft, plainText(m.goMod), 0o600), os.WriteFile(m.draftSum(), plainText(m.goSum), 0o600))
}

func (m *module) path() string { return m.original.Module.Mod.Path }

func (m *module) draftSum() string { return strings.TrimSuffix(m.draft, ".mod") + ".sum" }

func (m *module) goFlags() []string { return []string{"-mod=mod", "-modfile=" + m.draft} }

// listOwn lists the module's own packages. It hides the requirements, or the go command would
// look for the official bindings that those packages import.
func (m *module) listOwn(ctx context.Context, dir string, args ...string) ([]byte, error) {
	bare := filepath.Join(filepath.Dir(m.draft), "bare.mod")
	if err := os.WriteFile(bare, fmt.Appendf(nil, "module %s\n\ngo 1.21\n", modfile.AutoQuote(m.path())), 0o600); err != nil {
		return nil, err
	}
	return m.list(ctx, dir, append([]string{"-find", "-mod=readonly", "-modfile=" + bare}, args...)...)
}

func (m *module) list(ctx context.Context, dir string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "go", append([]string{"list", "-e"}, args...)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stderr = dir, m.env, &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %s", cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return out, nil
}

func (m *module) importPath(folder string) string {
	relative, _ := filepath.Rel(m.root, folder)
	return path.Join(m.path(), filepath.ToSlash(relative))
}

// display returns a path as messages show it: relative to [Options.Dir].
func (m *module) display(path string) string {
	if relative, err := filepath.Rel(m.dir, path); err == nil {
		return filepath.ToSlash(relative)
	}
	return path
}
