package stacks

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/base/files"
	"github.com/kubesynth/kubesynth/internal/core/order"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/terraform/project"
)

// An output is a folder of synthesized stacks, which are read as they are needed.
type output struct {
	dir     string
	entries map[string]project.Stack
	read    map[string]*stack
}

// A stack is one cdk.tf.json.
type stack struct {
	Resource, Data         map[string]map[string]map[string]any
	Locals, Module, Output map[string]any

	id, file string
	folder   *output
	// resolved has the value of each reference that has been looked up, and nil for one that is not known.
	resolved map[string]any
	order    order.Graph
}

func (o *output) stack(id string) (*stack, error) {
	if known := o.read[id]; known != nil {
		return known, nil
	}
	s := &stack{
		id: id, file: filepath.Join(o.dir, filepath.FromSlash(o.entries[id].SynthesizedStackPath)), folder: o,
		resolved: map[string]any{},
	}
	s.order.Block = s.block
	if filepath.Ext(s.file) == ".tf" {
		return nil, fmt.Errorf(`stack %q is synthesized as HCL, and only JSON can be read; run "cdktf synth" without --hcl or SYNTH_HCL_OUTPUT, or pass its plan with --plan`, id)
	}
	text, err := files.Read(s.file, maxFileMiB)
	if err == nil {
		err = decode(s.file, text, s)
	}
	if err != nil {
		return nil, fmt.Errorf(`%w; run "cdktf synth" again, and mend what it reports`, err)
	}
	o.read[id] = s
	return s, nil
}

// declare adds the stack's resources in the order of their addresses.
func (s *stack) declare(app *App) {
	for _, resourceType := range slices.Sorted(maps.Keys(s.Resource)) {
		resource := fields.ResourceOf(resourceType)
		if resource == nil {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(s.Resource[resourceType])) {
			body := s.Resource[resourceType][name]
			resolved, _ := s.resolve(body).(map[string]any)
			config := tree.FromJSON(resolved, resource.Root().Plan)
			app.Add(s.declaration(resourceType+"."+name, body), config, ignoreChanges(body))
			config.Release()
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Module)) {
		app.Modules = append(app.Modules, "module."+name)
	}
}

func (s *stack) declaration(address string, body map[string]any) *model.Declaration {
	provider, _ := body["provider"].(string)
	subject, _ := dig(body, "//", "metadata", "path").(string)
	if subject == "" {
		subject = address
	}
	return &model.Declaration{
		Cluster: clusterOf(provider), Stack: s.id, Address: address, Subject: subject,
		Repeated: isRepeated(body), Position: diag.Position{File: s.file},
		Follows: func(other *model.Declaration) bool { return s.follows(address, other) },
	}
}

func isRepeated(body map[string]any) bool { return body["count"] != nil || body["for_each"] != nil }

func ignoreChanges(body map[string]any) (paths []string) {
	ignored := dig(body, "lifecycle", "ignore_changes")
	order.EachString(ignored, func(path string) { paths = append(paths, path) })
	return paths
}
