//go:build unix

package files

import (
	"errors"
	"os"
	"syscall"
)

// Lock waits until nobody else has locked a folder. The lock ends when the result is closed, or with the process.
// On a file system that has no locks, it does not wait.
func Lock(dir string) (*os.File, error) {
	file, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	if err := flock(file, syscall.LOCK_EX); err != nil && !errors.Is(err, errors.ErrUnsupported) && !errors.Is(err, syscall.ENOLCK) {
		return nil, errors.Join(&os.PathError{Op: "lock", Path: dir, Err: err}, file.Close())
	}
	return file, nil
}

// hold makes [isHeld] true of a folder until the result is closed, or the process ends. Any number may
// hold a folder. The result is nil if the folder cannot be opened, as one that may only be written to.
func hold(dir string) *os.File {
	file, err := os.Open(dir)
	if err == nil {
		_ = flock(file, syscall.LOCK_SH) // Where there are no locks, isHeld is always true.
	}
	return file
}

// isHeld is also true if it cannot tell.
func isHeld(dir string) bool {
	file, err := os.Open(dir)
	if err != nil {
		return true
	}
	defer func() { _ = file.Close() }()
	return flock(file, syscall.LOCK_EX|syscall.LOCK_NB) != nil
}

func flock(file *os.File, how int) (err error) {
	for err = syscall.EINTR; errors.Is(err, syscall.EINTR); {
		err = syscall.Flock(int(file.Fd()), how)
	}
	return err
}
