package files

import (
	"os"
	"path/filepath"
	"regexp"
)

// A process holds each folder in which it has temporaries, until they are gone or it ends.
// So what was in a folder at a time when nobody held it was left by a process that was killed.

const temporaryPrefix = ".kubesynth-"

var temporaryName = regexp.MustCompile(`^` + regexp.QuoteMeta(temporaryPrefix) + `[A-Z2-7]{26}$`)

// RemoveAbandoned deletes the temporary files that a killed [Write] left in dir, and the folders below
// root that this leaves empty. While a Write is at work in dir, it deletes nothing.
func RemoveAbandoned(dir, root string) {
	entries, _ := os.ReadDir(dir)
	var abandoned []string
	for _, entry := range entries {
		if !entry.IsDir() && temporaryName.MatchString(entry.Name()) {
			abandoned = append(abandoned, filepath.Join(dir, entry.Name()))
		}
	}
	if len(abandoned) == 0 || isHeld(dir) {
		return
	}
	for _, path := range abandoned {
		_ = os.Remove(path) // One that will not go harms no file.
	}
	prune(filepath.Clean(dir), filepath.Clean(root))
}

// InTempDir calls use with a new temporary folder, and deletes that afterwards. It first deletes the
// folders with the same prefix that killed processes left.
func InTempDir(prefix string, use func(dir string) error) error {
	entries, _ := os.ReadDir(os.TempDir())
	name := regexp.MustCompile(`^` + regexp.QuoteMeta(prefix) + `\d+$`)
	for _, entry := range entries {
		if other := filepath.Join(os.TempDir(), entry.Name()); entry.IsDir() && name.MatchString(entry.Name()) {
			// An empty one may be so new that its process does not hold it yet.
			if content, _ := os.ReadDir(other); len(content) > 0 && !isHeld(other) {
				_ = os.RemoveAll(other)
			}
		}
	}
	dir, err := os.MkdirTemp("", prefix)
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	held := hold(dir)
	defer func() { _ = held.Close() }()
	return use(dir)
}
