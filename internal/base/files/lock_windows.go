package files

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// Lock waits until nobody else has locked a folder. The lock ends when the result is closed, or with the process.
func Lock(dir string) (*os.File, error) {
	file, err := os.OpenFile(filepath.Join(dir, ".lock"), os.O_CREATE|os.O_RDWR, 0o666) // Windows locks only files.
	if err != nil {
		return nil, err
	}
	if err := windows.LockFileEx(windows.Handle(file.Fd()), windows.LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, new(windows.Overlapped)); err != nil {
		return nil, errors.Join(&os.PathError{Op: "lock", Path: dir, Err: err}, file.Close())
	}
	return file, nil
}

// hold makes [isHeld] true of a folder until the result is closed, or the process ends. Any number may
// hold a folder. The result is nil if the folder cannot be opened.
func hold(dir string) *os.File {
	file, _ := os.Open(dir)
	return file
}

// isHeld asks for sole use of the folder, which Windows refuses while it is open. It is also true if it cannot tell.
func isHeld(dir string) bool {
	name, err := windows.UTF16PtrFromString(dir)
	if err != nil {
		return true
	}
	handle, err := windows.CreateFile(name, windows.GENERIC_READ, 0, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	return err != nil || windows.CloseHandle(handle) != nil
}
