package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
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
// files in it and below it, except hidden ones.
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
		for i, o := range objects {
			name := fmt.Sprintf("object %d", i+1)
			if data, err := encode(o); err != nil {
				in.fail(name, err)
			} else {
				in.read(name, bytes.NewReader(data))
			}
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

// An input gathers what the sources hold.
type input struct {
	files   []string
	objects []*object.Object
	faults  []diag.Finding
}

func (in *input) read(name string, r io.Reader) {
	objects, faults := object.Read(name, r)
	in.files, in.objects, in.faults = append(in.files, name), append(in.objects, objects...), append(in.faults, faults...)
}

func (in *input) fail(name string, err error) {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	in.faults = append(in.faults, diag.Finding{Position: diag.Position{File: name}, Message: err.Error()})
}

func (in *input) readFile(name string, file fs.File, openErr error) {
	if openErr != nil {
		in.fail(name, openErr)
		return
	}
	defer func() { _ = file.Close() }()
	in.read(name, file)
}

var extensions = []string{".yaml", ".yml", ".json"}

// walk reads a file, or the manifests under a folder. Messages name them through display.
func (in *input) walk(fsys fs.FS, root string, display func(string) string) {
	files, faults := len(in.files), len(in.faults)
	// The function reports each error itself, and returns none.
	_ = fs.WalkDir(fsys, root, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			in.fail(display(name), err)
		case name != root && strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && (name == root || slices.Contains(extensions, strings.ToLower(path.Ext(name)))):
			file, err := fsys.Open(name)
			in.readFile(display(name), file, err)
		}
		return nil
	})
	if len(in.files) == files && len(in.faults) == faults {
		in.fail(display(root), errors.New("the folder has no .yaml, .yml or .json files"))
	}
}
