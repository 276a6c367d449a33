// Package files finds users' files, reads them as editors and shells save them, and writes them all or not at all.
package files

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read returns a file as UTF-8 without a byte order mark. It refuses a file of more than maxMiB.
func Read(path string, maxMiB int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return ReadFrom(file, path, maxMiB)
}

// ReadFrom is [Read] for a stream. Errors call it by name.
func ReadFrom(r io.Reader, name string, maxMiB int64) ([]byte, error) {
	limit := maxMiB << 20
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), limit+1))
	if err != nil {
		return nil, err
	}
	if int64(len(text)) > limit {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, maxMiB)
	}
	return text, nil
}

// Find returns the nearest file of that name in dir or a folder above it.
func Find(dir, name string) (string, bool) {
	dir, err := filepath.Abs(dir)
	for err == nil {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return filepath.Join(dir, name), true
		}
		if dir == filepath.Dir(dir) {
			break
		}
		dir = filepath.Dir(dir)
	}
	return "", false
}
