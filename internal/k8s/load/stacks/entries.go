package stacks

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/graph"
)

// Entry is a synthesized stack.
type Entry struct {
	// Path is its construct's. Dir is the folder in which Terraform runs, and File the configuration there.
	ID, Path, Dir, File string
	// Follows has the id of each stack that it depends on, directly or not.
	Follows map[string]bool
}

// Entries are in an order in which they can be deployed.
type Entries []*Entry

// List returns the stacks in an output folder. An empty name means that of the project in the working folder.
func List(output string) (entries Entries, err error) {
	folder, err := openOutput(output)
	if err != nil {
		return nil, err
	}
	for _, id := range slices.Sorted(maps.Keys(folder.entries)) {
		own := folder.entries[id]
		follows := graph.Reachable(own.Dependencies, func(id string) []string { return folder.entries[id].Dependencies })
		if follows[id] {
			return nil, fmt.Errorf("the stack %s depends on itself, through others; remove one of the references between them", id)
		}
		entries = append(entries, &Entry{id, own.ConstructPath, filepath.Join(folder.dir, filepath.FromSlash(own.WorkingDirectory)), folder.file(id), follows})
	}
	// A stack follows all that its dependencies do, and more.
	slices.SortStableFunc(entries, func(a, b *Entry) int { return len(a.Follows) - len(b.Follows) })
	return entries, nil
}

// Choose returns the stacks that some ids, or patterns such as "prod-*", name. None stands for the only stack.
func (all Entries) Choose(patterns []string) (Entries, error) {
	var ids []string
	for _, entry := range all {
		ids = append(ids, entry.ID)
	}
	slices.Sort(ids)
	if len(patterns) == 0 {
		patterns = []string{""}
	}
	chosen := map[string]bool{}
	for _, pattern := range patterns {
		matching := slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
			matches, _ := path.Match(pattern, id)
			return !matches
		})
		if len(matching) == 0 {
			var err error
			if matching, err = choose(ids, Source{Stack: pattern}); err != nil {
				return nil, err
			}
		}
		for _, id := range matching {
			chosen[id] = true
		}
	}
	return all.Where(func(entry *Entry) bool { return chosen[entry.ID] }), nil
}

// Where returns those that a filter keeps.
func (all Entries) Where(keep func(*Entry) bool) Entries {
	return slices.DeleteFunc(slices.Clone(all), func(entry *Entry) bool { return !keep(entry) })
}
