// Package project reads a cdktf project: its cdktf.json, and the folder that it synthesizes into.
package project

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/files"
	"github.com/kubesynth/kubesynth/internal/terraform/module/address"
)

// FileName is the name of a cdktf project's settings.
const FileName = "cdktf.json"

const (
	maxFileMiB = 8
	// defaultOutput is what cdktf's Go template sets. cdktf's own default, .gen, is a folder that ./... passes over.
	defaultOutput = "generated"
)

// Settings is the part of a cdktf.json that says what to generate, and how to run the app.
type Settings struct {
	Output    string // the folder for generated code, relative to the file
	Providers []Dependency
	Modules   []Dependency
	// Context and Outdir, which is the key "output", are as they are written. Only the app reads them.
	Context, Outdir any
	// App is the command that runs the app, if it is text.
	App any
}

// Dependency is a provider or a module.
type Dependency struct {
	Name, Source, Version string
}

// Read reads a cdktf.json.
func Read(file string) (*Settings, error) {
	text, err := files.Read(file, maxFileMiB)
	if err != nil {
		return nil, err
	}
	var settings struct {
		CodeMakerOutput                      string
		TerraformProviders, TerraformModules []json.RawMessage
		Context, Output, App                 any
	}
	if err := json.Unmarshal(text, &settings); err != nil {
		return nil, decodingError(file, text, err)
	}
	project := &Settings{Output: cmp.Or(settings.CodeMakerOutput, defaultOutput), Context: settings.Context, Outdir: settings.Output, App: settings.App}
	if project.Providers, err = dependencies(settings.TerraformProviders, ParseProvider); err != nil {
		return nil, fmt.Errorf("%s: terraformProviders%w", file, err)
	}
	if project.Modules, err = dependencies(settings.TerraformModules, ParseModule); err != nil {
		return nil, fmt.Errorf("%s: terraformModules%w", file, err)
	}
	return project, nil
}

func decodingError(file string, text []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s:%d: invalid JSON: %w", file, line(syntax.Offset), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s:%d: %s cannot be a JSON %s", file, line(mismatch.Offset), cmp.Or(mismatch.Field, "the file"), mismatch.Value)
	}
	return fmt.Errorf("%s: %w", file, err)
}

// dependencies reads a list whose entries are each a string or an object.
func dependencies(entries []json.RawMessage, parse func(string) Dependency) ([]Dependency, error) {
	var list []Dependency
	for i, entry := range entries {
		var short string
		var long Dependency
		if json.Unmarshal(entry, &short) != nil && json.Unmarshal(entry, &long) == nil {
			short = long.Source
		}
		parsed := parse(short)
		if parsed.Source == "" {
			return nil, fmt.Errorf(`[%d] must be "SOURCE@VERSION", or an object with the strings name, source and version`, i)
		}
		parsed.Name = cmp.Or(long.Name, parsed.Name)
		if long.Version != "" && long.Version != "*" {
			parsed.Version = long.Version
		}
		list = append(list, parsed)
	}
	return list, nil
}

// ParseProvider reads "hashicorp/google@~> 7.0". The namespace and the version are optional.
func ParseProvider(text string) Dependency {
	source, version, _ := strings.Cut(text, "@")
	source, version = strings.ToLower(strings.TrimSpace(source)), strings.TrimSpace(version)
	if source != "" && !strings.Contains(source, "/") {
		source = "hashicorp/" + source
	}
	if version == "*" {
		version = ""
	}
	return Dependency{Name: path.Base(source), Source: source, Version: version}
}

// ParseModule reads a module source, which for a registry module may end in @VERSION.
func ParseModule(text string) Dependency {
	source, version := address.SplitVersion(strings.TrimSpace(text))
	return Dependency{Name: address.NameOf(source), Source: source, Version: strings.TrimSpace(version)}
}

// CLIContext returns what the cdktf CLI tells the app from the file that the settings were read from.
func (s *Settings) CLIContext(file string) map[string]any {
	context := map[string]any{"cdktfJsonPath": file}
	var localModules []string
	for _, module := range s.Modules {
		if address.IsLocal(module.Source) {
			localModules = append(localModules, module.Source)
			context["cdktfRelativeModules"] = localModules
		}
	}
	own, _ := s.Context.(map[string]any)
	maps.Copy(context, own)
	return context
}
