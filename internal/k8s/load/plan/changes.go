package plan

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/order"
	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/sent"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
	"github.com/kubesynth/kubesynth/internal/terraform/source"
	"github.com/kubesynth/kubesynth/internal/terraform/state"
)

// Plan is a Terraform plan, read for what it changes.
type Plan struct {
	updates.Plan
	// Secrets has the data of Secrets, and each value that the plan marks as sensitive.
	Secrets []string

	// Others has what changes beside Kubernetes' objects: other resources, and then outputs.
	Others   []Other
	Releases []*Release

	// Resources are those that will exist, as the configuration has them, for the rules of a synth.
	Resources []*inspect.Resource
	// Instances are the same for the program's own rules, with the resources of every provider.
	Instances []inspect.Instance

	file    *planFile
	root    *source.Module
	configs map[string]configResource
	order   order.Graph
	// drift has, by address, how the cluster has moved away from the state.
	drift map[string]valueChange
	// traceable remembers isTraceable.
	traceable map[string]bool
	// planned has the values of each resource that is created or changes.
	planned map[*updates.Change]json.RawMessage
}

// Load reads a plan. The root module is the one that it was made from, and adds what a plan
// leaves out. It may have no files.
func Load(from File, root *source.Module) (*Plan, error) {
	file, name, err := readPlan(from)
	if err != nil {
		return nil, err
	}
	p := &Plan{file: file, root: root, configs: file.configs(), traceable: map[string]bool{}, drift: map[string]valueChange{}, planned: map[*updates.Change]json.RawMessage{}}
	p.order.Block = func(address string) any { return map[string]any{"depends_on": p.references(address)} }
	for variable, declared := range file.Configuration.RootModule.Variables {
		if declared.Sensitive {
			p.Secrets = append(p.Secrets, leaves(exact(file.Variables[variable].Value))...)
		}
	}
	for _, address := range slices.Sorted(maps.Keys(file.Configuration.Providers)) {
		if strings.HasSuffix(file.Configuration.Providers[address].FullName, "/kubernetes") {
			p.Providers = append(p.Providers, address)
		}
	}
	for _, drifted := range file.ResourceDrift {
		p.drift[drifted.Address] = drifted.Change
	}
	for i, change := range file.ResourceChanges {
		if change.Mode == "data" || change.Mode == "ephemeral" {
			continue
		}
		if from.ForOwnRules && change.Deposed == "" {
			p.addInstance(change)
		}
		resource := fields.ResourceOf(change.Type)
		if p.addRelease(&change) || resource == nil || resource.Effect == fields.Requests {
			p.addOther(change)
			continue
		}
		if err := p.add(change, resource); err != nil {
			return nil, fmt.Errorf("%s is not a plan that kubesynth knows: %q %w; %s", name, change.Address, err, howToPlan)
		}
		file.ResourceChanges[i] = resourceChange{} // Its text is no longer needed.
	}
	p.addOutputs()
	p.link()
	p.orderResources()
	return p, nil
}

var actions = map[string][]updates.Action{
	"no-op": {updates.Keep}, "create": {updates.Create}, "update": {updates.Update}, "delete": {updates.Delete}, "forget": {updates.Forget},
	"delete create": {updates.Replace}, "create delete": {updates.Replace},
	"create forget": {updates.Forget, updates.Create}, "forget create": {updates.Forget, updates.Create},
}

func (p *Plan) add(change resourceChange, resource *fields.Resource) error {
	verbs := strings.Join(change.Change.Actions, " ")
	if actions[verbs] == nil {
		return fmt.Errorf("has the actions %q", verbs)
	}
	before, after := change.Change.before(), change.Change.after()
	if before.Value == nil && after.Value == nil { // It is gone already.
		return nil
	}
	config := p.configs[updates.WithoutKeys(change.Address)]
	for _, action := range actions[verbs] {
		c := &updates.Change{
			Slot:    state.Slot{Module: change.ModuleAddress, Type: change.Type, Name: change.Name, Key: change.Index},
			Address: change.Address, Resource: resource, Provider: config.Provider, Action: action, MovedFrom: change.PreviousAddress,
			Imported: change.Change.Importing != nil, CreatesFirst: verbs == "create delete", Reason: change.ActionReason, Deposed: change.Deposed != "",
		}
		hasBefore, hasAfter := action != updates.Create, action != updates.Delete && action != updates.Forget
		if hasBefore && !isObject(before.Value) || hasAfter && !isObject(after.Value) {
			return fmt.Errorf("lacks the values for the actions %q", verbs)
		}
		for _, path := range change.Change.ReplacePaths {
			c.Forcing = append(c.Forcing, forcingPath(resource.Root(), path).String())
		}
		read := func(side tree.Planned, expressions map[string]any) *tree.Node {
			return (&reader{whole: true, inRoot: change.ModuleAddress == ""}).read(side, expressions, resource, "")
		}
		if hasBefore {
			c.Terraform.Before = read(before, nil)
			c.UID, _ = synthesized.Dig(synthesized.FirstBlock(synthesized.Dig(before.Value, "metadata")), "uid").(string) // No config has this field.
		}
		if hasAfter {
			c.Terraform.After = read(after, config.Expressions)
			written := read(after, config.Expressions)
			p.findSources(c, written, config.Expressions)
			r := newResource(c.Address, resource, c.Provider, written)
			if r.Deployed = !c.Creates(); action != updates.Keep {
				p.planned[c] = change.Change.After
			}
			p.Resources = append(p.Resources, r)
		}
		secrets := p.markedTexts(c.Terraform.Before, c.Terraform.After)
		c.Before, c.After = p.declare(c, c.Terraform.Before, secrets), p.declare(c, c.Terraform.After, secrets)
		if applied := p.drift[c.Address].before(); isObject(applied.Value) && !c.Deposed {
			c.Applied = p.declare(c, read(applied, nil), secrets)
		}
		p.Changes = append(p.Changes, c)
	}
	return nil
}

func isObject(value any) bool {
	_, is := value.(map[string]any)
	return is
}

func (p *Plan) addInstance(change resourceChange) {
	if after := change.Change.after(); after.Value != nil {
		p.Instances = append(p.Instances, inspect.Instance{Address: change.Address, Block: updates.WithoutKeys(change.Address), Type: change.Type, Planned: after})
	}
}

// forcingPath returns a path of a plan without the index of a block that stands alone.
func forcingPath(block *fields.Block, steps []any) (path tree.Path) {
	var field *fields.Field
	for _, step := range steps {
		if name, isName := step.(string); isName {
			if path, field, block = append(path, name), block.Field(name), nil; field != nil {
				block = field.Child
			}
		} else if index, isIndex := step.(float64); isIndex && (field == nil || field.Terraform.Type.Kind != schema.Object) {
			path = append(path, int(index))
		}
	}
	return path
}

// declare returns the object that one side of a change stands for, without links. It is nil if there is no such side.
func (p *Plan) declare(c *updates.Change, config *tree.Node, secrets map[string]bool) *model.Object {
	if config == nil {
		return nil
	}
	if c.IsManifest() {
		config = manifestOf(filledIn(config.Get("manifest").Data(), config.Get("object").Data()))
	}
	return p.objectOf(c, config, secrets)
}

func manifestOf(object any) *tree.Node {
	config := tree.FromJSON(map[string]any{"manifest": tree.Escaped(object)}, fields.ResourceOf(fields.ManifestType).Root().Config)
	return config.SetOrigin(tree.InTerraform(diag.Position{}))
}

// Override says that a change goes from one object to another in place, whatever the provider has planned.
func (p *Plan) Override(c *updates.Change, before, after map[string]any) {
	secrets, planned := p.markedTexts(c.Terraform.Before, c.Terraform.After), *c
	c.Before, c.After = p.objectOf(c, manifestOf(before), secrets), p.objectOf(c, manifestOf(after), secrets)
	c.Action, c.Overridden, c.After.Waits = updates.Update, &planned, planned.After.Waits
}

func (p *Plan) objectOf(c *updates.Change, config *tree.Node, secrets map[string]bool) *model.Object {
	markEqual(config, secrets)
	resource := newResource(c.Address, c.Resource, c.Provider, config)
	resource.IgnoreChanges = p.root.IgnoreChanges(updates.WithoutKeys(c.Address))
	o := model.NewObject(sent.Declare(resource, config))
	if o.Kind == model.Secret {
		p.Secrets = append(p.Secrets, leaves([]any{o.Get("data").Data(), o.Get("stringData").Data()})...)
	}
	return o
}

// filledIn returns a manifest as its resource's "object" has it: with what the provider takes from the
// cluster, but without the nulls and the unknown values that stand for every other field of the kind.
func filledIn(manifest, object any) any {
	switch object := object.(type) {
	case nil, tree.Unknown:
		return manifest
	case map[string]any:
		entries := map[string]any{}
		for key, entry := range object {
			if value := filledIn(synthesized.Dig(manifest, key), entry); value != nil {
				entries[key] = value
			}
		}
		if len(entries) == 0 {
			return manifest
		}
		return entries
	case []any:
		written, _ := manifest.([]any)
		written = append(slices.Clip(written), make([]any, max(len(object)-len(written), 0))...)
		list := make([]any, len(object))
		for i := range object {
			list[i] = filledIn(written[i], object[i])
		}
		return list
	}
	if text, _ := synthesized.AsTemplate(manifest); text == object && manifest != nil { // "object" holds an int-or-string as a string.
		return manifest
	}
	return object
}

// link ties the objects that exist after the apply to each other.
func (p *Plan) link() {
	var declarations []*model.Declaration
	var linked []*updates.Change
	for _, c := range p.Changes {
		if c.After != nil && !c.IsPatch() {
			declarations, linked = append(declarations, c.After.Declaration), append(linked, c)
		}
	}
	p.After = model.New(declarations)
	for i, c := range linked {
		c.After = p.After.Objects[i]
	}
}
