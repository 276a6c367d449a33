package generate

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/load/document"
)

const definitionKind = "CustomResourceDefinition"

// A writtenDefinition is a CustomResourceDefinition that has not been checked yet.
type writtenDefinition struct {
	manifest map[string]any
	// position returns where a field of it is written.
	position func(tree.Path) diag.Position
}

func (w *writtenDefinition) text(path ...string) string {
	text, _, _ := unstructured.NestedString(w.manifest, path...)
	return text
}

func (w *writtenDefinition) name() string { return w.text("metadata", "name") }

func (w *writtenDefinition) groupKind() string {
	return w.text("spec", "names", "kind") + "." + w.text("spec", "group")
}

// selectors returns the names by which --only picks it.
func (w *writtenDefinition) selectors() []string {
	return []string{w.text("spec", "names", "kind"), w.text("spec", "group"), w.groupKind(), w.name()}
}

// readDefinitions passes over every other document, since charts and folders hold many. But each path must give a definition.
func readDefinitions(paths []string, stdin io.Reader) (all []*writtenDefinition, _ error) {
	var errs []error
	for _, path := range paths {
		var found []*writtenDefinition
		var err error
		if path == "-" {
			path = "standard input"
			found, err = definitionsIn(path, stdin)
		} else {
			found, err = definitionsUnder(path)
		}
		if err == nil && found == nil {
			err = fmt.Errorf("%s: no %s found; give the files that define the kinds, or the output of helm template --include-crds", path, definitionKind)
		}
		all, errs = append(all, found...), append(errs, err)
	}
	return all, errors.Join(errs...)
}

// definitionsUnder reads a file, or the YAML and JSON files in a folder and below it that are not hidden.
func definitionsUnder(root string) (all []*writtenDefinition, _ error) {
	read := func(path string) error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		found, err := definitionsIn(path, file)
		all = append(all, found...)
		return err
	}
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		err = read(root)
		return all, err
	}
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch hidden := name != "." && strings.HasPrefix(filepath.Base(name), "."); {
		case err != nil:
			return fmt.Errorf("%s: %w", root, err)
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir() && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name))):
			return read(filepath.Join(root, name))
		}
		return nil
	})
	return all, err
}

func definitionsIn(file string, r io.Reader) (found []*writtenDefinition, _ error) {
	for doc, fault := range document.Read(r) {
		if fault != nil {
			fault.Position.File = file
			return nil, errors.New(fault.Brief())
		}
		var collect func(value any, at tree.Path)
		collect = func(value any, at tree.Path) {
			manifest, _ := value.(map[string]any)
			kind, _ := manifest["kind"].(string)
			if kind == definitionKind {
				found = append(found, &writtenDefinition{manifest, func(field tree.Path) diag.Position {
					return diag.Position{File: file, Document: doc.Number, Line: doc.Line(at.With(field...))}
				}})
			}
			if items, _ := manifest["items"].([]any); strings.HasSuffix(kind, "List") {
				for i, item := range items {
					if entries, ok := item.(map[string]any); ok && entries["kind"] == nil { // The API's own lists name the type once.
						entries["apiVersion"], entries["kind"] = manifest["apiVersion"], strings.TrimSuffix(kind, "List")
					}
					collect(item, at.With("items", i))
				}
			}
		}
		collect(doc.Value, nil)
	}
	return found, nil
}
