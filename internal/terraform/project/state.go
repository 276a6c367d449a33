package project

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// LocalBackend is a stack's backend of that name. Its paths are absolute, or relative to the stack's folder.
type LocalBackend struct {
	Path         string
	WorkspaceDir string `json:"workspace_dir"`
}

// ProtectState lets only their owner read the state files of a stack, at paths that mayTouch allows. Terraform
// creates a state and its backup for all to read, but keeps the mode of a file that exists, and takes an empty one for none.
//
// It passes over what it cannot do: the synth may be for another machine or user, and Terraform would fail here too.
func (b LocalBackend) ProtectState(stackDir string, mayTouch func(path string) bool) {
	resolve := func(path string) (string, bool) {
		path = Resolve(stackDir, path)
		return path, !strings.Contains(path, "${") && mayTouch(path) // Only OpenTofu knows what a variable holds.
	}
	if state, ok := resolve(cmp.Or(b.Path, "terraform.tfstate")); ok {
		_ = os.MkdirAll(filepath.Dir(state), 0o777)
		for _, name := range []string{state, state + ".backup"} {
			if file, err := os.OpenFile(name, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
				_ = file.Close()
			}
		}
		RestrictState(state)
	}
	// The default one is in the stack's folder, which is private.
	if dir, ok := resolve(b.WorkspaceDir); ok && b.WorkspaceDir != "" {
		_ = os.MkdirAll(dir, 0o700)
		workspaces, _ := os.ReadDir(dir)
		for _, workspace := range workspaces {
			RestrictState(filepath.Join(dir, workspace.Name(), "terraform.tfstate"))
		}
	}
}

// RestrictState takes the rights of others from a state and its backup, if they exist.
func RestrictState(state string) {
	for _, name := range []string{state, state + ".backup"} {
		if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() && info.Mode()&0o077 != 0 {
			_ = os.Chmod(name, info.Mode()&0o700)
		}
	}
}
