// Package stacks reads the Kubernetes objects of an app from what it has left on disk: its
// synthesized stacks, or a Terraform plan.
package stacks

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/k8s/load/plan"
)

// Source says what to read.
type Source struct {
	// Output is the folder that cdktf synthesized into. Empty means that of the project in the working folder.
	Output string
	// Stack is a stack's id. Empty means the only one, or with AllStacks every one.
	Stack     string
	AllStacks bool
	// Plan is a file from terraform show -json, or "-" for Stdin. It is read in place of Output.
	Plan  string
	Stdin io.Reader
	// Reveal keeps the values that a plan marks as sensitive. Otherwise each is unknown.
	Reveal bool
}

// App is what was read.
type App struct {
	Resources []*inspect.Resource
	Settings  inspect.Settings
	// Modules has the address of each module call whose objects only a plan would show.
	Modules []string
}

// Load reads a source.
func Load(source Source) (*App, error) {
	if source.Plan != "" {
		return loadPlan(source)
	}
	folder, err := openOutput(source.Output)
	if err != nil {
		return nil, err
	}
	ids, err := choose(slices.Sorted(maps.Keys(folder.entries)), source)
	if err != nil {
		return nil, err
	}
	saved, err := folder.saved()
	if err != nil {
		return nil, err
	}
	app := &App{Settings: saved.Settings}
	for _, id := range ids {
		stack, err := folder.stack(id)
		if err != nil {
			return nil, err
		}
		folder.declare(stack, saved, app)
	}
	return app, nil
}

func loadPlan(source Source) (*App, error) {
	resources, err := plan.Resources(plan.File{Name: source.Plan, Stdin: source.Stdin}, source.Reveal)
	if err != nil {
		return nil, err
	}
	rules, err := RulesOf(source)
	rules.Place(resources)
	return &App{Resources: resources, Settings: rules.Settings}, err
}

func choose(ids []string, source Source) ([]string, error) {
	switch {
	case source.Stack == "" && (source.AllStacks || len(ids) == 1):
		return ids, nil
	case source.Stack == "":
		return nil, fmt.Errorf("the app has %d stacks; name one of them: %s", len(ids), strings.Join(ids, ", "))
	case slices.Contains(ids, source.Stack):
		return []string{source.Stack}, nil
	}
	hint := ""
	if nearest := diag.Nearest(source.Stack, ids); nearest != "" {
		hint = fmt.Sprintf("; did you mean %q?", nearest)
	}
	return nil, fmt.Errorf("the app has no stack %q, only %s%s", source.Stack, strings.Join(ids, ", "), hint)
}
