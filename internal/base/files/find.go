package files

import (
	"os"
	"path/filepath"
)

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
