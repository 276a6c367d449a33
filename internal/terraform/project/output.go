package project

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/kubesynth/kubesynth/internal/base/files"
)

const (
	defaultOutdir = "cdktf.out"
	manifestName  = "manifest.json"
	stacksFolder  = "stacks"
)

// Stack is a stack's entry in cdktf's manifest.json. Its paths are relative to the folder.
type Stack struct {
	ConstructPath, WorkingDirectory, SynthesizedStackPath string
	Annotations                                           []struct{ ConstructPath, Level, Message string }
	// Dependencies are the ids of the stacks to deploy first.
	Dependencies []string
}

// OutputSetting returns where a program that runs in dir synthesizes to, as the cdktf.json there writes it.
func OutputSetting(dir string) (string, error) {
	file := filepath.Join(dir, FileName)
	text, err := files.Read(file, maxFileMiB)
	if errors.Is(err, fs.ErrNotExist) {
		return defaultOutdir, nil
	} else if err != nil {
		return "", err
	}
	var settings struct{ Output string }
	if err := json.Unmarshal(text, &settings); err != nil {
		return "", decodingError(file, text, err)
	}
	return cmp.Or(settings.Output, defaultOutdir), nil
}

// OutputFolder returns the output of a program that has run in dir, or else that of the project in or above dir.
func OutputFolder(dir string) (string, error) {
	if _, err := os.Stat(filepath.Join(dir, defaultOutdir, manifestName)); err != nil {
		if file, found := files.Find(dir, FileName); found {
			dir = filepath.Dir(file)
		}
	}
	outdir, err := OutputSetting(dir)
	return Resolve(dir, outdir), err
}

// Resolve returns a path that is absolute, or else relative to dir.
func Resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// SynthesizedAt returns when the last synth wrote an output folder, or zero.
func SynthesizedAt(outdir string) time.Time {
	info, err := os.Stat(filepath.Join(outdir, manifestName))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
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
