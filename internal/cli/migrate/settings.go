package migrate

import (
	"bytes"
	"encoding/json"
	"go/version"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/terraform/project"
)

// updateSettings returns the changes to go.mod, go.sum and each cdktf.json.
func (p *program) updateSettings() ([]File, error) {
	m := p.module
	goMod, goSum, err := m.finalFiles(p.stillOfficial)
	if err != nil {
		return nil, err
	}
	files := []File{
		{path: filepath.Join(m.root, "go.mod"), old: m.goMod, new: goMod},
		{path: filepath.Join(m.root, "go.sum"), old: m.goSum, new: goSum},
	}
	note := func(path, message, fix string) { p.notes = append(p.notes, remarkOnFile(path, message, fix)) }
	if m.original.Go == nil || version.Compare("go"+m.original.Go.Version, "go1.22") < 0 {
		note(files[0].path, "the go line rises past 1.22, from where each turn of a loop has its own variable",
			"Check loops that take the address of their variable.")
	}
	vendor := filepath.Join(m.root, "vendor")
	if _, err := os.Stat(filepath.Join(vendor, "modules.txt")); err == nil {
		note(vendor, "no longer matches go.mod", "Run go mod vendor.")
	}
	if p.stillOfficial {
		note(files[0].path, "the official bindings stay in go.mod and cdktf.json, since some files still import them", "Migrate those to remove them.")
	} else {
		for _, folder := range p.bindings.folders {
			note(folder, "nothing imports these generated bindings any more", "Delete the folder.")
		}
		for _, path := range p.bindings.projects {
			saved, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			updated := savedLike(saved, withoutKubernetes(plainText(saved)))
			if bytes.Equal(updated, saved) {
				note(path, "still lists the provider, since it is not UTF-8 or spells terraformProviders in another case", "Remove the entry by hand.")
			}
			files = append(files, File{path: path, old: saved, new: updated})
		}
	}
	return slices.DeleteFunc(files, func(f File) bool { return bytes.Equal(f.old, f.new) }), nil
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
		return withoutKubernetes(spliced(text, []edit{{start: start, end: end}}))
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
