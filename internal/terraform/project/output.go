package project

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/kubesynth/kubesynth/internal/base/files"
)

const manifestName = "manifest.json"

// Stack is a stack's entry in cdktf's manifest.json. Its paths are relative to the folder.
type Stack struct {
	ConstructPath, WorkingDirectory, SynthesizedStackPath string
	Annotations                                           []struct{ ConstructPath, Level, Message string }
	// Dependencies are the ids of the stacks to deploy first.
	Dependencies []string
}

// OutputFolder returns where the project in or above dir synthesizes to. Without a cdktf.json, that is cdktf.out in dir.
func OutputFolder(dir string) (string, error) {
	var settings struct{ Output string }
	if file, found := files.Find(dir, FileName); found {
		text, err := files.Read(file, maxFileMiB)
		if err != nil {
			return "", err
		}
		if err := json.Unmarshal(text, &settings); err != nil {
			return "", decodingError(file, text, err)
		}
		dir = filepath.Dir(file)
	}
	if filepath.IsAbs(settings.Output) {
		return settings.Output, nil
	}
	return filepath.Join(dir, cmp.Or(settings.Output, "cdktf.out")), nil
}

// Stacks returns the stacks of the last synth, by id.
func Stacks(outdir string) (map[string]Stack, error) {
	file := filepath.Join(outdir, manifestName)
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var manifest struct{ Stacks map[string]Stack }
	if err := json.Unmarshal(text, &manifest); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return manifest.Stacks, nil
}

// Warnings returns each warning after the path of its construct.
func (s Stack) Warnings() (warnings []string) {
	for _, annotation := range s.Annotations {
		if annotation.Level == "@cdktf/warn" {
			warnings = append(warnings, annotation.ConstructPath+": "+annotation.Message)
		}
	}
	return warnings
}
