// Package textdiff compares texts by line.
package textdiff

import "github.com/aymanbagabas/go-udiff"

// Unified returns a unified diff, or "" if the texts are equal.
func Unified(oldName, newName, before, after string) string {
	diff, _ := udiff.ToUnified(oldName, newName, before, edits(before, after), udiff.DefaultContextLines) // The edits are its own.
	return diff
}

// edits compares each edit again, since udiff stops after 100 changed lines and makes one edit of the rest.
func edits(before, after string) (all []udiff.Edit) {
	for _, edit := range udiff.Lines(before, after) {
		old := before[edit.Start:edit.End]
		if old == "" || edit.New == "" || old == before && edit.New == after {
			all = append(all, edit)
			continue
		}
		for _, part := range edits(old, edit.New) {
			all = append(all, udiff.Edit{Start: edit.Start + part.Start, End: edit.Start + part.End, New: part.New})
		}
	}
	return all
}
