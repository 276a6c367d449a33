package stacks

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/files"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
	"github.com/kubesynth/kubesynth/internal/terraform/project"
)

// Rules is what a program's last synth has said about the rules, for a plan of one of its stacks.
type Rules struct {
	inspect.Saved
	// Stack is that stack's path. It is empty if there is no such program, or if it has several stacks that the plan may be of.
	Stack string
	// Output is the folder of that synth.
	Output string
}

// RulesOf returns the rules for a source's plan, or for the one that is made of its stack. A plan need not come from a program.
func RulesOf(source Source) (rules Rules, err error) {
	if rules.Output = source.Output; rules.Output == "" {
		if rules.Output, err = project.OutputFolder("."); err != nil {
			return rules, err
		}
	}
	folder := &output{dir: rules.Output}
	if rules.Saved, err = folder.saved(); err != nil || rules.Settings == nil {
		return rules, err
	}
	if folder.entries, err = project.Stacks(folder.dir); err != nil {
		return rules, err
	}
	planDir, _ := filepath.Abs(filepath.Dir(source.Plan))
	for id, entry := range folder.entries {
		stackDir, _ := filepath.Abs(filepath.Join(folder.dir, filepath.FromSlash(entry.WorkingDirectory)))
		if id == source.Stack || source.Stack == "" && (len(folder.entries) == 1 || stackDir == planDir) {
			rules.Stack = entry.ConstructPath
		}
	}
	if rules.Stack == "" && source.Stack != "" {
		_, err = choose(slices.Sorted(maps.Keys(folder.entries)), source)
	}
	return rules, err
}

// ConstructAt returns the path by which the settings hold for an address in the plan.
func (r Rules) ConstructAt(address string) string {
	return r.ConstructOf(r.Stack, updates.WithoutKeys(address))
}

// Place gives the plan's resources their constructs.
func (r Rules) Place(resources []*inspect.Resource) {
	for _, resource := range resources {
		resource.Construct = r.ConstructAt(resource.Address)
	}
}

// saved returns no settings for an output that an earlier release wrote.
func (o *output) saved() (saved inspect.Saved, err error) {
	file := filepath.Join(o.dir, inspect.SavedFile)
	text, err := files.Read(file, project.MaxConfigMiB)
	if errors.Is(err, fs.ErrNotExist) {
		return saved, nil
	}
	if err == nil {
		err = project.DecodeJSON(file, text, &saved)
	}
	if err != nil {
		return saved, fmt.Errorf(`%w; run "cdktf synth" again`, err)
	}
	return saved, nil
}
