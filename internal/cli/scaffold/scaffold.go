// Package scaffold writes a new user's first project: a copy of the package in ./project.
package scaffold

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/terraform/cdktfjson"
)

//go:embed project/main.go project/main_test.go project/cdktf.json project/.gitignore
var project embed.FS

const gitignore = ".gitignore"

// Write puts the project into dir, which it creates if need be, and returns the names of the files
// that it wrote. It replaces nothing: it keeps a .gitignore, and refuses a folder with Go files or
// a cdktf.json. After a failure, everything is as it was.
func Write(dir string) ([]string, error) {
	if err := checkVacant(dir); err != nil {
		return nil, err
	}
	names := []string{"main.go", "main_test.go", cdktfjson.FileName}
	if !exists(filepath.Join(dir, gitignore)) {
		names = append(names, gitignore)
	}
	if err := writeAll(dir, names); err != nil {
		return nil, fmt.Errorf("writing the project to %s: %w", dir, err)
	}
	return names, nil
}

func checkVacant(dir string) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file, and a project needs a folder", dir)
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		// Any Go file would share the project's package, and could keep it from compiling.
		if name := entry.Name(); name == cdktfjson.FileName || strings.HasSuffix(name, ".go") {
			return fmt.Errorf("%s already exists, so nothing was written: name a folder with no Go files and no %s, as in `kubesynth init infra`",
				filepath.Join(dir, name), cdktfjson.FileName)
		}
	}
	return nil
}

func writeAll(dir string, names []string) (err error) {
	var created []string
	defer func() {
		if err != nil {
			for _, path := range slices.Backward(created) {
				_ = os.Remove(path) // the first error is the one to report
			}
		}
	}()
	for missing := filepath.Clean(dir); !exists(missing) && missing != filepath.Dir(missing); missing = filepath.Dir(missing) {
		created = slices.Insert(created, 0, missing)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, name := range names {
		content, err := project.ReadFile("project/" + name)
		if err != nil {
			return err
		}
		file, err := os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return err
		}
		created = append(created, file.Name())
		_, err = file.Write(content)
		if err := errors.Join(err, file.Close()); err != nil {
			return err
		}
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
