package kube

import (
	"encoding/base64"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
	"github.com/kubesynth/kubesynth/internal/tokens"
	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
)

// ConfigMapFromFiles declares a ConfigMap with an entry for each file, under its base name. The bytes stay as they are.
func (ns Namespace) ConfigMapFromFiles(name string, paths ...string) ConfigMap {
	defer lock()()
	f := newFileData(ns.declare("ConfigMapFromFiles", "ConfigMap", name))
	if len(paths) == 0 {
		f.cursor.in("paths").refuse(plugin.KubeArgument, "", "is empty", "Name a file.")
	}
	for i, file := range paths {
		f.add(f.cursor.in("paths"+entry(i)), os.DirFS(filepath.Dir(file)), filepath.Base(file), file)
	}
	return f.create()
}

// ConfigMapFromFS is [Namespace.ConfigMapFromFiles] for the files that match patterns, as in [fs.Glob].
// It skips folders. With no pattern, it takes the files at the root.
func (ns Namespace) ConfigMapFromFS(name string, fsys fs.FS, patterns ...string) ConfigMap {
	defer lock()()
	f := newFileData(ns.declare("ConfigMapFromFS", "ConfigMap", name))
	if isNil(fsys) {
		f.cursor.in("fsys").refuse(plugin.KubeArgument, "", "is nil", "Pass an embed.FS, or the result of os.DirFS.")
		return f.create()
	}
	if len(patterns) == 0 {
		patterns = []string{"*"}
	}
	for i, pattern := range patterns {
		t := f.cursor.in("patterns" + entry(i))
		matches, _ := fs.Glob(fsys, pattern) // A malformed pattern matches nothing.
		matches = slices.DeleteFunc(matches, func(file string) bool {
			info, err := fs.Stat(fsys, file)
			return err == nil && info.IsDir()
		})
		if len(matches) == 0 {
			t.refuse(plugin.KubeArgument, pattern, "matches no file", `Write it as in "conf/*.yaml", from the root of the file system.`)
		}
		for _, file := range matches {
			f.add(t, fsys, file, file)
		}
	}
	return f.create()
}

const configMapBytes = 1 << 20

// fileData collects the entries of a ConfigMap.
type fileData struct {
	cursor       cursor
	text, binary map[string]string
	// files has the file that each key is from.
	files map[string]string
	// size counts the bytes so far, and full is set once a file did not fit.
	size int
	full bool
}

func newFileData(t cursor) *fileData {
	return &fileData{cursor: t, text: map[string]string{}, binary: map[string]string{}, files: map[string]string{}}
}

func (f *fileData) add(t cursor, fsys fs.FS, file, shown string) {
	if f.full {
		return
	}
	key := path.Base(file)
	if other, taken := f.files[key]; taken {
		if other != shown {
			t.refuse(plugin.KubeArgument, shown, "has the same base name as "+other, "Rename one, or use two ConfigMaps.")
		}
		return
	}
	content, err := readAtMost(fsys, file, configMapBytes-f.size+1)
	if err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		t.refuse(plugin.KubeArgument, shown, "cannot be used: "+err.Error(), "Name a file. A relative path starts at the folder that the program runs in.")
		return
	}
	if f.size += len(content); f.size > configMapBytes {
		f.full = true
		t.refuse(plugin.KubeArgument, shown, "takes the files beyond the 1 MiB that a ConfigMap holds", "Use several ConfigMaps, or put the files in an image or a volume.")
		return
	}
	f.files[key] = shown
	if survivesAsText(string(content)) {
		f.text[key] = string(content)
		t.to("Data"+entry(key), "")
	} else {
		f.binary[key] = base64.StdEncoding.EncodeToString(content)
		t.to("BinaryData"+entry(key), "")
	}
}

func readAtMost(fsys fs.FS, name string, limit int) ([]byte, error) {
	// Opening a pipe would wait for its writer.
	if info, err := fs.Stat(fsys, name); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, int64(limit)))
}

// survivesAsText is false of what Terraform would normalize, and of what cdktf would take for a token.
func survivesAsText(content string) bool {
	return isComposedText(content) && !strings.Contains(content, "\x00") && tokens.Verbatim(content) == content
}

func (f *fileData) create() ConfigMap {
	o := f.cursor.object
	f.cursor.to("Data", "files")
	f.cursor.to("BinaryData", "files")
	return ConfigMap{Object: create(o, configmapv1.NewConfigMapV1, &configmapv1.ConfigMapV1Config{Metadata: o.metadata(), Data: textMap(f.text), BinaryData: textMap(f.binary)})}
}
