// Package scaffold writes a new user's first project: a copy of the package in ./project.
package scaffold

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/files"
	"github.com/kubesynth/kubesynth/internal/terraform/project"
)

//go:embed project/main.go project/main_test.go project/cdktf.json project/.gitignore
var template embed.FS

// Write puts the project into dir, which it creates if need be, and returns the names of the files
// that it wrote. It replaces nothing: it adds to a .gitignore, and refuses a folder with Go files or
// a cdktf.json. After a failure, everything is as it was.
func Write(dir string) ([]string, error) {
	if err := checkVacant(dir); err != nil {
		return nil, err
	}
	var names []string
	var changes []files.Change
	for _, name := range []string{"main.go", "main_test.go", project.FileName, gitignore} {
		content, err := template.ReadFile("project/" + name)
		change := files.Change{Path: filepath.Join(dir, name), New: content, Task: "writing the project to " + dir}
		if err == nil && name == gitignore {
			change.Old, change.New, err = withPatterns(change.Path, content)
		}
		if err != nil {
			return nil, err
		}
		if !bytes.Equal(change.Old, change.New) {
			names, changes = append(names, name), append(changes, change)
		}
	}
	return names, files.Write(changes...)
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
		if name := entry.Name(); name == project.FileName || strings.HasSuffix(name, ".go") {
			return fmt.Errorf("%s already exists, so nothing was written: name a folder with no Go files and no %s, as in `kubesynth init infra`",
				filepath.Join(dir, name), project.FileName)
		}
	}
	return nil
}
