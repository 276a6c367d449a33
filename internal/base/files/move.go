package files

import "os"

// Move puts a file or a folder in the place of another. Without From, it only deletes that.
type Move struct{ From, To string }

// MoveAll makes all of the moves or, after an error, none. What they replace is left in scratch,
// a folder on the same file system, for the caller to delete.
func MoveAll(scratch string, moves ...Move) error {
	t := transaction{scratch: scratch}
	for _, move := range moves {
		if err := t.move(move); err != nil {
			return t.abort("replacing "+move.To, err)
		}
	}
	return nil
}

func (t *transaction) move(m Move) error {
	if old, err := os.Lstat(m.To); err == nil {
		if staged, err := os.Lstat(m.From); err == nil && !staged.IsDir() && !old.IsDir() {
			return t.replace(m.From, m.To)
		}
		if err := t.setAside(m.To, os.Rename); err != nil {
			return err
		}
	}
	if m.From == "" {
		return nil
	}
	return t.create(m.From, m.To)
}
