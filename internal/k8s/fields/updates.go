package fields

import (
	"strings"
	"sync"
)

// Outcome is what an apply does with one edit of a deployed resource.
type Outcome uint8

// The outcomes.
const (
	// Untried marks an edit that the sweep could not make, such as removing a field that the server requires.
	Untried Outcome = iota
	// InPlace keeps the object, and leaves it as a create from the new config would.
	InPlace
	// Replaces destroys the object and creates another.
	Replaces
	// Refused plans an update in place, which the server or the provider then fails.
	Refused
	// Ignored plans an update in place and reports success, but the object does not take it.
	Ignored
	// Stays plans nothing for a removed field, so the object keeps the old value.
	Stays
	// Varies depends on the value, as the size of a claim does, or on another field, such as a ConfigMap's immutable.
	Varies
)

// outcomeLetters spells the outcomes in the generated table.
const outcomeLetters = "?.RFISV"

var outcomeNames = [...]string{"untried", "in place", "replaces", "refused", "ignored", "stays", "varies"}

func (o Outcome) String() string { return outcomeNames[o] }

// Update is what edits of one field do.
type Update struct {
	// Set is for writing a field that was left out, and Remove for the reverse. Change is for another
	// value, or in a list of blocks for adding or dropping an item while others remain. A required field's
	// Set and Remove repeat its Change, and a single block's Change repeats its Set.
	Set, Change, Remove Outcome
	// Inherited is set for a field in a list's item that, if left out, takes the value of the item
	// that had its index before.
	Inherited bool
}

// String spells an update as the generated table does.
func (u Update) String() string {
	letters := string([]byte{outcomeLetters[u.Set], outcomeLetters[u.Change], outcomeLetters[u.Remove]})
	if u.Inherited {
		return letters + "^"
	}
	return letters
}

// UpdateOf returns what edits do to the attribute or block at a Terraform path without indexes or map
// keys, such as "spec.port.target_port". An unversioned type answers as its _v1.
//
// Ask about the outermost thing that an edit adds or removes: the Set of a field is for a block that was there before.
func UpdateOf(resourceType, path string) Update {
	rows := updateRows(resourceType)
	for {
		if update, found := rows[path]; found || path == "" {
			return update
		}
		path = path[:max(strings.LastIndexByte(path, '.'), 0)]
	}
}

var parsedUpdates sync.Map

// updateRows reads a type's rows of the generated table on first use. A row is the letters of Set, Change
// and Remove, "^" for Inherited, and a path. It holds for all below that path that has no row of its own.
func updateRows(resourceType string) map[string]Update {
	if known, ok := parsedUpdates.Load(resourceType); ok {
		return known.(map[string]Update)
	}
	rows := map[string]Update{}
	for row := range strings.Lines(strings.TrimSpace(sweptRows(resourceType))) {
		letters, path, _ := strings.Cut(strings.TrimSpace(row), " ")
		outcome := func(at int) Outcome { return Outcome(strings.IndexByte(outcomeLetters, letters[at])) }
		rows[path] = Update{Set: outcome(0), Change: outcome(1), Remove: outcome(2), Inherited: strings.HasSuffix(letters, "^")}
	}
	parsedUpdates.Store(resourceType, rows)
	return rows
}

// sweptRows returns a type's own rows, or else those of the latest swept version of its kind.
func sweptRows(resourceType string) (rows string) {
	for _, each := range updateTable {
		if each.id == resourceType {
			return each.rows
		}
		if Kind(each.id) == Kind(resourceType) && (rows == "" || strings.HasSuffix(resourceType, "_v2beta2")) {
			rows = each.rows
		}
	}
	return rows
}
