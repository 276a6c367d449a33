// Modzip adds the commit that is checked out to a module proxy in a folder, for GOPROXY=file://FOLDER.
// Run it in the root of a git clone:
//
//	go run ./internal/modzip VERSION FOLDER
package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Println("usage: go run ./internal/modzip VERSION FOLDER, with a version such as v0.1.0")
		os.Exit(2)
	}
	if err := publish(".", os.Args[1], os.Args[2]); err != nil {
		log.Fatalln("modzip:", err)
	}
}

func publish(clone, version, proxy string) error {
	clone, err := filepath.Abs(clone)
	if err != nil {
		return err
	}
	goMod, err := testbed.Try(exec.Command("git", "-C", clone, "show", "HEAD:go.mod"))
	if err != nil {
		return err
	}
	release := module.Version{Path: modfile.ModulePath([]byte(goMod)), Version: version}
	var archive bytes.Buffer
	if err := zip.CreateFromVCS(&archive, release, clone, "HEAD", ""); err != nil {
		return err
	}
	escaped, err := module.EscapeVersion(version)
	if err != nil {
		return err
	}

	dir := filepath.Join(proxy, release.Path, "@v")
	list, err := os.ReadFile(filepath.Join(dir, "list"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if slices.Contains(strings.Fields(string(list)), version) {
		return fmt.Errorf("%s already has %s, and go never downloads a version twice: choose a new one", proxy, version)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	info := fmt.Appendf(nil, `{"Version":%q}`, version) // zip has refused any version that is not plain text
	for extension, content := range map[string][]byte{".zip": archive.Bytes(), ".mod": []byte(goMod), ".info": info} {
		if err := os.WriteFile(filepath.Join(dir, escaped+extension), content, 0o666); err != nil {
			return err
		}
	}
	// The list comes last, so a run that failed can be repeated.
	return os.WriteFile(filepath.Join(dir, "list"), append(list, version+"\n"...), 0o666)
}
