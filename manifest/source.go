package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
)

// A Source is somewhere to read objects from. Nothing is read until [Load].
type Source interface {
	readInto(*input)
}

type sourceFunc func(*input)

func (f sourceFunc) readInto(in *input) { f(in) }

// Files is a source of files and folders on disk. A folder stands for the .yaml, .yml and .json
// files in it and below it, except hidden ones. A symbolic link to a folder in it gets a notice.
func Files(paths ...string) Source {
	return sourceFunc(func(in *input) {
		for _, root := range paths {
			if info, err := os.Stat(root); err == nil && info.IsDir() {
				in.walk(os.DirFS(root), ".", func(name string) string { return filepath.Join(root, name) })
				continue
			}
			file, err := os.Open(root)
			in.readFile(root, file, err)
		}
	})
}

// FS is like [Files] for a file system, such as an embed.FS. With no paths it stands for all of it.
func FS(fsys fs.FS, paths ...string) Source {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	return sourceFunc(func(in *input) {
		for _, root := range paths {
			in.walk(fsys, root, path.Clean)
		}
	})
}

// Reader is a source of one stream, such as the output of helm template. Messages call it by name.
func Reader(name string, r io.Reader) Source {
	return sourceFunc(func(in *input) { in.read(name, r) })
}

// Objects is a source of k8s.io/api objects, lists of them and unstructured objects. They are not
// changed, and those of the built-in kinds that have typed resources need no TypeMeta.
func Objects(objects ...runtime.Object) Source {
	return sourceFunc(func(in *input) {
		before := len(in.objects)
		for i, o := range objects {
			name := fmt.Sprintf("object %d", i+1)
			if data, err := encode(o); err != nil {
				in.fail(name, err)
			} else {
				in.read(name, bytes.NewReader(data))
			}
		}
		for _, o := range in.objects[before:] {
			in.fromGo[o] = true
		}
	})
}

func encode(o runtime.Object) ([]byte, error) {
	if value := reflect.ValueOf(o); o == nil || value.Kind() == reflect.Pointer && value.IsNil() {
		return nil, errors.New("is nil")
	}
	gvk, known := object.TypeOf(o)
	if !known {
		return nil, fmt.Errorf("the kind of a %T is not known; set its APIVersion and Kind", o)
	}
	if o.GetObjectKind().GroupVersionKind() != gvk {
		o = o.DeepCopyObject()
		o.GetObjectKind().SetGroupVersionKind(gvk)
	}
	return json.Marshal(o)
}

func (in *input) readFile(name string, file fs.File, openErr error) {
	if openErr != nil {
		in.fail(name, openErr)
		return
	}
	defer func() { _ = file.Close() }()
	objects, faults := object.Read(name, file)
	if advice := entryPoints[filepath.Base(name)]; advice != "" && len(objects) == 0 && len(faults) > 0 {
		faults = []diag.Finding{{Position: diag.Position{File: name}, Message: advice}}
	}
	in.add(name, objects, faults)
}

// entryPoints has advice for the files that make a folder another program's input. One that holds
// an object, such as Flux's Kustomization, needs none.
var entryPoints = map[string]string{
	"kustomization.yaml": object.UseKustomize,
	"kustomization.yml":  object.UseKustomize,
	"Chart.yaml":         "this file is for Helm, not for a cluster; load its folder with manifest.Helm, or use the output of helm template",
}

// refusesEntryPoint reports a folder's entry point, beside which its other files' faults would only mislead.
func (in *input) refusesEntryPoint(fsys fs.FS, dir string, display func(string) string) bool {
	for _, base := range slices.Sorted(maps.Keys(entryPoints)) {
		name, alone := path.Join(dir, base), input{}
		if file, err := fsys.Open(name); err == nil {
			alone.readFile(display(name), file, nil)
		}
		if len(alone.objects) == 0 && len(alone.faults) > 0 {
			in.faults = append(in.faults, alone.faults...)
			return true
		}
	}
	return false
}

func isLinkToFolder(fsys fs.FS, name string, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return false
	}
	target, err := fs.Stat(fsys, name)
	return err == nil && target.IsDir()
}

var extensions = []string{".yaml", ".yml", ".json"}

// walk reads a file, or the manifests under a folder. Messages name them through display.
func (in *input) walk(fsys fs.FS, root string, display func(string) string) {
	files, faults, links := len(in.files), len(in.faults), 0
	// The function reports each error itself, and returns none.
	_ = fs.WalkDir(fsys, root, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			in.fail(display(name), err)
		case name != root && strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir():
			if in.refusesEntryPoint(fsys, name, display) {
				return fs.SkipDir
			}
		case isLinkToFolder(fsys, name, entry):
			links++
			in.notices = append(in.notices, diag.Finding{Severity: diag.Warning, Position: diag.Position{File: display(name)},
				Message: "skipped, since it is a symbolic link to a folder; to load that folder, name it too"})
		case name == root || slices.Contains(extensions, strings.ToLower(path.Ext(name))):
			file, err := fsys.Open(name)
			in.readFile(display(name), file, err)
		}
		return nil
	})
	if len(in.files) == files && len(in.faults) == faults {
		message := "the folder has no .yaml, .yml or .json files"
		if links > 0 {
			message += "; symbolic links to folders are not followed, so name those folders"
		}
		in.fail(display(root), errors.New(message))
	}
}
