package load

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/files"
	"github.com/kubesynth/kubesynth/internal/terraform/project"
)

// File is one file's change.
type File struct {
	// Name is relative to [Options.Dir].
	Name string
	files.Change
}

// Changes completes the requirements, and returns each file that differs from the one on disk, sorted by name.
func (p *Program) Changes(ctx context.Context) (changed []File, err error) {
	if err := p.requireImports(ctx); err != nil {
		return nil, err
	}
	var changes []files.Change
	for _, file := range p.Files() {
		switch content := file.content(); {
		case slices.Equal(content, file.saved):
		case file.Package.selected:
			changes = append(changes, files.Change{Path: file.path, Old: file.saved, New: content})
		default:
			p.Problems = append(p.Problems, remarkOnFile(file.path, "this file has to change together with the packages that were named",
				fmt.Sprintf("Name %s too, or migrate ./... at once.", file.Package.Path)))
		}
	}
	settings, err := p.updateSettings()
	for _, change := range append(changes, settings...) {
		name := p.display(change.Path)
		change.FollowLink, change.Task = true, "writing "+name
		changed = append(changed, File{name, change})
	}
	slices.SortFunc(changed, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	return changed, err
}

// updateSettings returns the changes to go.mod, go.sum and each cdktf.json.
func (p *Program) updateSettings() ([]files.Change, error) {
	m := p.module
	goMod, goSum, err := p.finalFiles()
	if err != nil {
		return nil, err
	}
	changes := []files.Change{
		{Path: filepath.Join(m.root, "go.mod"), Old: m.goMod, New: goMod},
		{Path: filepath.Join(m.root, "go.sum"), Old: m.goSum, New: goSum},
	}
	note := func(path, message, fix string) { p.Notes = append(p.Notes, remarkOnFile(path, message, fix)) }
	if m.original.Go == nil || version.Compare("go"+m.original.Go.Version, "go1.22") < 0 {
		note(changes[0].Path, "the go line rises past 1.22, from where each turn of a loop has its own variable",
			"Check loops that take the address of their variable.")
	}
	vendor := filepath.Join(m.root, "vendor")
	if _, err := os.Stat(filepath.Join(vendor, "modules.txt")); err == nil {
		note(vendor, "no longer matches go.mod", "Run go mod vendor.")
	}
	if p.StillOfficial {
		note(changes[0].Path, "the official bindings stay in go.mod and cdktf.json, since some files still import them", "Migrate those to remove them.")
	} else {
		for _, folder := range p.folders {
			note(folder, "nothing imports these generated bindings any more", "Delete the folder.")
		}
		for _, path := range p.projects {
			saved, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			updated := savedLike(saved, withoutKubernetes(plainText(saved)))
			if bytes.Equal(updated, saved) {
				note(path, "still lists the provider, since it is not UTF-8 or spells terraformProviders in another case", "Remove the entry by hand.")
			}
			changes = append(changes, files.Change{Path: path, Old: saved, New: updated})
		}
	}
	return slices.DeleteFunc(changes, func(f files.Change) bool { return bytes.Equal(f.Old, f.New) }), nil
}

// withoutKubernetes cuts the provider out of a valid cdktf.json and leaves every other byte.
func withoutKubernetes(text []byte) []byte {
	decoder := json.NewDecoder(bytes.NewReader(text))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var key json.Token
		if key, err = decoder.Token(); key == "terraformProviders" {
			return withoutEntry(text, decoder)
		}
		if err == nil {
			err = decoder.Decode(new(json.RawMessage))
		}
	}
	return text
}

func withoutEntry(text []byte, decoder *json.Decoder) []byte {
	if opening, _ := decoder.Token(); opening != json.Delim('[') {
		return text
	}
	const space = " \t\r\n"
	listStart := int(decoder.InputOffset())
	for start := listStart; decoder.More(); {
		var entry json.RawMessage
		if decoder.Decode(&entry) != nil {
			break
		}
		end := int(decoder.InputOffset())
		if !isKubernetes(entry) {
			start = end
			continue
		}
		if start == listStart {
			// The first entry takes the comma after it along, and the only one all space.
			rest, hasNext := bytes.CutPrefix(bytes.TrimLeft(text[end:], space), []byte(","))
			if hasNext {
				start = end - len(entry)
			}
			end = len(text) - len(bytes.TrimLeft(rest, space))
		}
		return withoutKubernetes(spliced(text, []Edit{{Start: start, End: end}}))
	}
	return text
}

func isKubernetes(entry json.RawMessage) bool {
	var provider struct{ Source string }
	if json.Unmarshal(entry, &provider.Source) != nil && json.Unmarshal(entry, &provider) != nil {
		return false
	}
	return isKubernetesSource(project.ParseProvider(provider.Source).Source)
}

func isKubernetesSource(source string) bool {
	return strings.HasSuffix("/"+source, "/hashicorp/kubernetes")
}
