package stacks

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/files"
	"github.com/kubesynth/kubesynth/internal/base/graph"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/order"
	"github.com/kubesynth/kubesynth/internal/k8s/load/plan"
	"github.com/kubesynth/kubesynth/internal/k8s/model/release"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/terraform/project"
)

// An output is a folder of synthesized stacks, which are read as they are needed.
type output struct {
	dir     string
	entries map[string]project.Stack
	read    map[string]*synthesized.Stack
}

func (o *output) file(id string) string {
	return filepath.Join(o.dir, filepath.FromSlash(o.entries[id].SynthesizedStackPath))
}

func (o *output) stack(id string) (*synthesized.Stack, error) {
	if known := o.read[id]; known != nil {
		return known, nil
	}
	file := o.file(id)
	if filepath.Ext(file) == ".tf" {
		return nil, fmt.Errorf(`stack %q is synthesized as HCL, and only JSON can be read; run "cdktf synth" without --hcl or SYNTH_HCL_OUTPUT, or pass its plan with --plan`, id)
	}
	s := &synthesized.Stack{ID: id, Dependencies: func() []*synthesized.Stack { return o.dependencies(id) }}
	text, err := files.Read(file, project.MaxConfigMiB)
	if err == nil {
		err = project.DecodeJSON(file, text, s)
	}
	if err != nil {
		return nil, fmt.Errorf(`%w; run "cdktf synth" again, and mend what it reports`, err)
	}
	o.read[id] = s
	return s, nil
}

// dependencies leaves out a stack that cannot be read, whose values then stay unknown.
func (o *output) dependencies(id string) (stacks []*synthesized.Stack) {
	for _, other := range o.entries[id].Dependencies {
		if s, err := o.stack(other); err == nil {
			stacks = append(stacks, s)
		}
	}
	return stacks
}

// declare adds a stack's resources to an app.
func (o *output) declare(s *synthesized.Stack, saved inspect.Saved, app *App) {
	references := &order.Graph{Block: s.Block}
	earlier := graph.Reachable([]string{s.ID}, func(id string) []string { return o.entries[id].Dependencies })
	for _, r := range slices.Concat(s.Resources(o.file(s.ID)), o.parts(s)) {
		app.Resources, r.Construct = append(app.Resources, r), saved.ConstructOf(o.entries[s.ID].ConstructPath, r.Address)
		r.Follows = func(other *inspect.Resource) bool {
			if other.Stack != s.ID {
				return earlier[other.Stack]
			}
			return references.Follows(r.Address, other.Address)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Module)) {
		app.Modules = append(app.Modules, "module."+name)
	}
}

// parts returns the objects of a stack's releases.
func (o *output) parts(s *synthesized.Stack) (resources []*inspect.Resource) {
	for _, name := range slices.Sorted(maps.Keys(s.Resource[release.Type])) {
		chart, _ := s.Resource[release.Type][name]["chart"].(string)
		resources = append(resources, plan.PartsAsResources(filepath.Dir(o.file(s.ID)), chart, s.ID, release.Type+"."+name)...)
	}
	return resources
}

func openOutput(dir string) (_ *output, err error) {
	if dir == "" {
		if dir, err = project.OutputFolder("."); err != nil {
			return nil, err
		}
	}
	entries, err := project.Stacks(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist) || err == nil && len(entries) == 0:
		return nil, fmt.Errorf(`no stack is synthesized in %s; run "cdktf synth" or "go run ." first, or name the folder that holds manifest.json with --output`, dir)
	case err != nil:
		return nil, fmt.Errorf(`%w; run "cdktf synth" again, or name the folder that holds manifest.json with --output`, err)
	}
	if err := project.CheckFinished(dir); err != nil {
		return nil, err
	}
	return &output{dir: dir, entries: entries, read: map[string]*synthesized.Stack{}}, nil
}
