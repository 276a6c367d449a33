// Package synthesis is the Go side of a synth: what cdktf says of an app's stacks, their inspection,
// and the checks of what cdktf makes of them. It calls no jsii.
package synthesis

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/caller"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/schema"
)

// App is all that is known about one construct tree.
type App struct {
	// declaring guards the settings, which a program's goroutines may add at once. Synth reads them afterwards.
	declaring sync.Mutex
	settings  inspect.Settings
	// reportedBy has, by a setting's index, the path of the stack that carries the warnings about it.
	reportedBy map[int]string
	// stacks are as of their last inspection.
	stacks []*Stack
}

// Add keeps a setting that the program makes with its current call.
func (a *App) Add(setting inspect.Setting) {
	a.declaring.Lock()
	defer a.declaring.Unlock()
	if setting.Disable != nil {
		setting.At = caller.Position()
	}
	a.settings = append(a.settings, setting)
}

// idleSettings returns a warning for each name in a stack's settings that turns nothing off.
func (a *App) idleSettings(stack string) (findings []diag.Finding) {
	if a.reportedBy == nil {
		a.reportedBy = map[int]string{}
	}
	for i, s := range a.settings {
		if a.reportedBy[i] == "" && (inspect.Contains(s.Scope, stack) || inspect.Contains(stack, s.Scope)) {
			a.reportedBy[i] = stack
		}
		if a.reportedBy[i] == stack {
			findings = append(findings, a.settings.Apply(s.Scope, a.settings.Idle(s)...)...)
		}
	}
	return findings
}

// Save writes the settings into an output folder, for the commands, and the files that resources need. It follows an inspection of all stacks.
func (a *App) Save(dir string) error {
	saved := inspect.Saved{Constructs: map[string]map[string]string{}}
	for _, s := range a.settings {
		if s.Value == nil || s.Rule != "" {
			saved.Settings = append(saved.Settings, s)
		}
	}
	// Goroutines may have added them in any order.
	slices.SortFunc(saved.Settings, func(a, b inspect.Setting) int {
		return cmp.Compare(fmt.Sprint(a.Scope, a.Rule, a.Disable, a.Strict, a.External), fmt.Sprint(b.Scope, b.Rule, b.Disable, b.Strict, b.External))
	})
	for _, s := range a.stacks {
		scopes := map[string]string{}
		for _, m := range s.Members {
			if err := saveFiles(filepath.Join(dir, "stacks", path.Base(s.Path)), m.Files); err != nil {
				return err
			}
			if slices.ContainsFunc(saved.Settings, func(each inspect.Setting) bool {
				return !inspect.Contains(each.Scope, s.Path) && inspect.Contains(each.Scope, m.Path)
			}) {
				scopes[m.address()], saved.Constructs[s.Path] = m.Path, scopes
			}
		}
	}
	text, err := json.MarshalIndent(saved, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, inspect.SavedFile), append(text, '\n'), 0o600)
}

func saveFiles(dir string, files map[string][]byte) error {
	for name, data := range files {
		file := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, data, 0o600)); err != nil {
			return err
		}
	}
	return nil
}

// Configs returns the schemas of the generated types in the inspected stacks, by the start of its
// blocks' address: "kubernetes_pod_v1", "data.kubernetes_pod_v1" or "provider.kubernetes".
// Several configs with an inline attribute may share one.
func (a *App) Configs() map[string][]*schema.Struct {
	configs := map[string][]*schema.Struct{}
	for _, s := range a.stacks {
		for _, m := range s.Members {
			start := strings.TrimPrefix(string(m.Keyword)+"."+m.Type, "resource.")
			if m.Type != "" && !slices.Contains(configs[start], m.Schema()) {
				configs[start] = append(configs[start], m.Schema())
			}
		}
	}
	return configs
}
