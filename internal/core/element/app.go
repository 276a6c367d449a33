package element

import (
	"slices"
	"strings"
	"sync"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/snapshot"
)

// App is all that is known about one construct tree.
type App struct {
	// declaring guards the settings, which a program's goroutines may add at once. Synth reads them afterwards.
	declaring sync.Mutex
	settings  []*setting
	// strict has the paths at and below which a warning is an error.
	strict        []string
	modelSettings []snapshot.Setting
	// stacks are as of their last inspection.
	stacks []*Stack
}

// setting changes the rules for the constructs at and below a path.
type setting struct {
	caller
	path     string
	disabled []string
	extra    *check.Rule
	// reportedBy is the path of the stack that carries the warnings about it.
	reportedBy string
}

// DisableRules turns rules off at and below a path.
func (a *App) DisableRules(path string, names []string) {
	a.declaring.Lock()
	defer a.declaring.Unlock()
	a.settings = append(a.settings, &setting{caller: recordCaller(), path: path, disabled: slices.Clone(names)})
}

// AddRule adds a rule at and below a path.
func (a *App) AddRule(path string, rule *check.Rule) {
	a.declaring.Lock()
	defer a.declaring.Unlock()
	a.settings = append(a.settings, &setting{path: path, extra: rule})
}

// FailOnWarnings makes each warning at and below a path an error.
func (a *App) FailOnWarnings(path string) {
	a.declaring.Lock()
	defer a.declaring.Unlock()
	a.strict = append(a.strict, path)
}

// Tell keeps a setting for the model.
func (a *App) Tell(told snapshot.Setting) {
	a.declaring.Lock()
	defer a.declaring.Unlock()
	a.modelSettings = append(a.modelSettings, told)
}

func (a *App) options(path string) (options check.Options) {
	for _, s := range a.settings {
		if snapshot.Contains(s.path, path) {
			options.Disabled = append(options.Disabled, s.disabled...)
			if s.extra != nil {
				options.Extra = append(options.Extra, s.extra)
			}
		}
	}
	return options
}

// idleSettings returns a warning for each name in a stack's settings that turns nothing off.
func (a *App) idleSettings(stack string) (findings []diag.Finding) {
	names := check.Names()
	for _, s := range a.settings {
		if s.extra != nil {
			names = append(names, s.extra.Name)
		}
	}
	for _, s := range a.modelSettings {
		names = append(names, s.Rule)
	}
	for _, s := range a.settings {
		if s.reportedBy == "" && (snapshot.Contains(s.path, stack) || snapshot.Contains(stack, s.path)) {
			s.reportedBy = stack
		}
		if s.reportedBy != stack {
			continue
		}
		for _, name := range s.disabled {
			if finding, idle := check.CannotDisable(name, names); idle {
				finding.Subject, finding.Position = s.path, s.Position()
				findings = append(findings, finding)
			}
		}
	}
	return findings
}

// Configs returns the schemas of the generated types in the inspected stacks, by the start of its
// blocks' address: "kubernetes_pod_v1", "data.kubernetes_pod_v1" or "provider.kubernetes".
// Several configs with an inline attribute may share one.
func (a *App) Configs() map[string][]*schema.Struct {
	configs := map[string][]*schema.Struct{}
	for _, s := range a.stacks {
		for _, m := range s.Members {
			start := strings.TrimPrefix(string(m.Keyword)+"."+m.Type, "resource.")
			if m.Type != "" && !slices.Contains(configs[start], m.root.typ.Struct) {
				configs[start] = append(configs[start], m.root.typ.Struct)
			}
		}
	}
	return configs
}
