package plan

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/release"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
	"github.com/kubesynth/kubesynth/internal/terraform/state"
)

// Release is what a plan does with one from manifest.NewRelease. It is among the Others too, unless it is kept.
type Release struct {
	Address string
	Slot    state.Slot
	// Provider is the Kubernetes provider's address. It is empty for one that has left the configuration.
	Provider string
	Action   updates.Action
	Imported bool
	// Before and After are its arguments. Either may be nil.
	Before, After *tree.Node
	// secrets has its sensitive values.
	secrets map[string]bool
}

// addRelease reports whether a change is that of one of ours. It takes out of the change what the diff of the objects says better.
func (p *Plan) addRelease(change *resourceChange) bool {
	if change.Type != release.Type {
		return false
	}
	before, after := change.Change.before(), change.Change.after()
	chart, _ := cmp.Or(synthesized.Dig(after.Value, "chart"), synthesized.Dig(before.Value, "chart")).(string)
	known := actions[strings.Join(change.Change.Actions, " ")]
	if _, isOurs := release.PartsFile(chart); !isOurs || known == nil {
		return false
	}
	r := &Release{
		Address: change.Address, Slot: state.Slot{Module: change.ModuleAddress, Type: change.Type, Name: change.Name, Key: change.Index},
		Action: known[0], Imported: change.Change.Importing != nil, secrets: map[string]bool{},
	}
	if provider, isOurs := release.KubernetesProvider(strings.TrimPrefix(p.configs[updates.WithoutKeys(change.Address)].Provider, "helm.")); isOurs {
		r.Provider = provider
	}
	shown := func(side tree.Planned) (*tree.Node, json.RawMessage) {
		if side.Value == nil {
			return nil, nil
		}
		all := side.Tree()
		for _, document := range all.Lookup("values").Items() {
			var values any
			if text, _ := document.Text(); document.IsSensitive() && yaml.Unmarshal([]byte(text), &values) == nil {
				for _, secret := range leaves(values) {
					r.secrets[secret], p.Secrets = true, append(p.Secrets, secret)
				}
			}
		}
		rest := map[string]any{}
		for _, name := range []string{"name", "namespace", "version", "wait", "timeout", "atomic"} {
			rest[name] = synthesized.Dig(side.Value, name)
		}
		text, _ := json.Marshal(rest) // It is JSON data.
		return all, text
	}
	change.Change = valueChange{Actions: change.Change.Actions, Importing: change.Change.Importing}
	r.Before, change.Change.Before = shown(before)
	r.After, change.Change.After = shown(after)
	p.Releases = append(p.Releases, r)
	return true
}

// PartsOf returns the objects that a synth has rendered for a chart in a stack's folder. There are none for a chart that is not ours.
func PartsOf(dir, chart string) (parts []inspect.Part) {
	if file, isOurs := release.PartsFile(chart); isOurs {
		text, _ := os.ReadFile(filepath.Join(dir, file)) //nolint:gosec // A plan may have been copied from its folder.
		_ = json.Unmarshal(text, &parts)
	}
	return parts
}

// PartsAsResources returns them as those of the release at an address. The stack's id may be empty.
func PartsAsResources(dir, chart, stack, address string) (resources []*inspect.Resource) {
	for _, part := range PartsOf(dir, chart) {
		resources = append(resources, part.Of(&inspect.Resource{Stack: stack, Subject: address, Address: address}, synthesized.ClusterOf(part.Provider)))
	}
	return resources
}

// Parts returns the objects of the releases that will exist, as a synth has rendered them.
func (p *Plan) Parts() (resources []*inspect.Resource) {
	for _, r := range p.Releases {
		chart, _ := r.After.Lookup("chart").Text()
		resources = append(resources, PartsAsResources(p.root.Dir, chart, "", r.Address)...)
	}
	return resources
}

// An Outcome is one object of a release before and after. Either may be nil.
type Outcome struct {
	Before, After map[string]any
	Action        updates.Action
}

// Within returns a plan of a release's objects. Each has the release's address, with its own name as the key.
func (p *Plan) Within(r *Release, outcomes []Outcome) *Plan {
	within := &Plan{root: p.root}
	for _, outcome := range outcomes {
		c := &updates.Change{Address: r.Address, Resource: fields.ResourceOf(fields.ManifestType), Provider: r.Provider, Action: outcome.Action, Overridden: &updates.Change{}}
		side := func(manifest map[string]any) *model.Object {
			if manifest == nil {
				return nil
			}
			return p.objectOf(c, manifestOf(manifest), r.secrets)
		}
		c.Before, c.After = side(outcome.Before), side(outcome.After)
		key, _ := json.Marshal(c.Object().String()) // It is text.
		c.Address += "[" + string(key) + "]"
		within.Changes = append(within.Changes, c)
	}
	within.link()
	within.Secrets = p.Secrets
	return within
}
