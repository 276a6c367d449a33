package scaffold

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/files"
)

const gitignore = ".gitignore"

// withPatterns returns a .gitignore as it is, which is nil if there is none, and with the lines of ours that it lacks at its end.
func withPatterns(path string, ours []byte) (old, updated []byte, err error) {
	switch info, err := os.Lstat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, ours, nil
	case err != nil:
		return nil, nil, err
	case !info.Mode().IsRegular():
		return nil, nil, fmt.Errorf("%s is not a plain file, so git does not read it and would stage the state with its secrets: make it one, or name another folder", path)
	}
	if old, err = os.ReadFile(path); err != nil {
		return nil, nil, err
	}
	// git does not read UTF-16, so that is saved as UTF-8.
	text, err := files.ReadFrom(bytes.NewReader(old), path, 8)
	if err != nil {
		return nil, nil, err
	}
	var inForce, missing []string
	for line := range strings.Lines(string(text)) {
		if inForce = append(inForce, strings.TrimRight(line, " \r\n")); line[0] == '!' { // It may take back any line before it.
			inForce = nil
		}
	}
	for line := range strings.Lines(string(ours)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' && !slices.Contains(inForce, line) {
			missing = append(missing, line)
		}
	}
	if missing == nil && bytes.HasSuffix(old, text) {
		return old, old, nil
	}
	newline := "\n"
	if bytes.Contains(text, []byte("\r\n")) {
		newline = "\r\n"
	}
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, newline...)
	}
	for _, line := range missing {
		text = append(text, line+newline...)
	}
	return old, text, nil
}
