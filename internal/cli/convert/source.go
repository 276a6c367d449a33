package convert

import (
	"io"

	"github.com/kubesynth/kubesynth/manifest"
)

// sourceOf returns the source of some paths, among which "-" stands for stdin.
func sourceOf(paths []string, stdin io.Reader) manifest.Source {
	sources := make([]manifest.Source, len(paths))
	for i, path := range paths {
		if sources[i] = manifest.Files(path); path == "-" {
			sources[i] = manifest.Reader("stdin", stdin)
		}
	}
	return manifest.Join(sources...)
}
