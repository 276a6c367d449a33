package tftest

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/bridge"
	"github.com/kubesynth/kubesynth/internal/terraform/project"
	"github.com/kubesynth/kubesynth/tf"
)

// App is a synthesized app.
type App struct {
	stacks map[string]*Stack
}

// Synth synthesizes an app that has one stack, and returns that stack.
// It stops the test if synthesis fails.
func Synth(t testing.TB, declare func(app cdktf.App)) *Stack {
	t.Helper()
	app := SynthApp(t, declare)
	ids := app.ids()
	if len(ids) != 1 {
		t.Fatalf("Synth needs an app with one stack, but this has %d: %s. Use SynthApp for several", len(ids), listed(ids))
	}
	return app.stacks[ids[0]]
}

// SynthApp synthesizes an app with any number of stacks. It stops the test if synthesis fails.
//
// The app gets its context and its local modules from the nearest cdktf.json.
func SynthApp(t testing.TB, declare func(app cdktf.App)) *App {
	t.Helper()
	app, err := synthesize(t, declare)
	if err != nil {
		t.Fatalf("synthesis failed: %v", err)
	}
	return app
}

// SynthFails stops the test unless a rule refuses the app, and returns that rule's first problem.
func SynthFails(t testing.TB, rule string, declare func(app cdktf.App)) tf.Problem {
	t.Helper()
	_, err := synthesize(t, declare)
	if err == nil {
		t.Fatalf("synthesis succeeded, but the rule %q should have refused it", rule)
	}
	problems, _ := errors.AsType[tf.Problems](err)
	for _, problem := range problems {
		if problem.Rule == rule {
			return *problem
		}
	}
	t.Fatalf("synthesis failed, but not by the rule %q: %v", rule, err)
	return tf.Problem{}
}

// Stack returns the stack with a construct id, or stops the test.
func (a *App) Stack(t testing.TB, id string) *Stack {
	t.Helper()
	stack := a.stacks[id]
	if stack == nil {
		t.Fatalf("the app has no stack %q. It has: %s", id, listed(a.ids()))
	}
	return stack
}

func (a *App) ids() []string { return slices.Sorted(maps.Keys(a.stacks)) }

// synthesize goes through cdktf's real output files. Its Testing.synth skips the preparation
// of cross-stack references, and jsii drops the nulls from a result that it passes to Go.
func synthesize(t testing.TB, declare func(cdktf.App)) (*App, error) {
	t.Helper()
	defer takeTurn(t)()
	return synthesizeInto(t.TempDir(), declare)
}

func synthesizeInto(outdir string, declare func(cdktf.App)) (*App, error) {
	settings, err := findProject()
	if err != nil {
		return nil, err
	}
	config := &cdktf.AppConfig{Outdir: &outdir, Context: &settings.context, StackTraces: new(false)}
	root, err := bridge.Declare(config, declare)
	if mistake, ok := errors.AsType[bridge.MistakeError](err); ok {
		err = tf.Problems(diag.Flatten[tf.Problem](mistake))
	} else if err == nil {
		err = tf.Synth(root)
	}
	if err != nil {
		return nil, err
	}
	if *root.HclOutput() {
		return nil, errors.New("tftest reads JSON, but SYNTH_HCL_OUTPUT asks cdktf for HCL: unset it")
	}

	entries, err := project.Stacks(outdir)
	if err != nil {
		return nil, err
	}
	app := &App{stacks: map[string]*Stack{}}
	state, _ := bridge.Locate(root)
	configs := state.Configs()
	for id, entry := range entries {
		inspected := state.Inspected(entry.ConstructPath)
		s, err := readStack(root, outdir, settings, entry, inspected.Guards)
		if err != nil {
			return nil, err
		}
		s.configs = configs
		s.takeFrom(inspected)
		app.stacks[id] = s
	}
	return app, nil
}

func readJSON(file string, into any) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, into); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return nil
}

// listed joins names for a message, and keeps a long list short.
func listed(names []string) string {
	const most = 20
	switch {
	case len(names) == 0:
		return "none"
	case len(names) > most:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	default:
		return strings.Join(names, ", ")
	}
}
