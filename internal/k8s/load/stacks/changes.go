package stacks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/order"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/sent"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
	"github.com/kubesynth/kubesynth/internal/terraform/source"
)

// Plan is a Terraform plan, read for what it changes.
type Plan struct {
	updates.Plan
	// Secrets has the data of Secrets, and each value that the plan marks as sensitive.
	Secrets []string

	file    *planFile
	root    *source.Module
	configs map[string]configResource
	order   order.Graph
	// traceable remembers isTraceable.
	traceable map[string]bool
}

// LoadPlan reads a source's plan. The root module is the one that it was made from, and adds what a plan
// leaves out. It may have no files.
func LoadPlan(from Source, root *source.Module) (*Plan, error) {
	file, name, err := readPlan(from)
	if err != nil {
		return nil, err
	}
	p := &Plan{file: file, root: root, configs: file.configs(), traceable: map[string]bool{}}
	p.order.Block = func(address string) any { return map[string]any{"depends_on": p.references(address)} }
	for variable, declared := range file.Configuration.RootModule.Variables {
		if declared.Sensitive {
			p.Secrets = append(p.Secrets, leaves(exact(file.Variables[variable].Value))...)
		}
	}
	for _, provider := range file.Configuration.Providers {
		if strings.HasSuffix(provider.FullName, "/kubernetes") {
			p.Providers++
		}
	}
	for i, change := range file.ResourceChanges {
		resource := fields.ResourceOf(change.Type)
		if resource == nil || change.Mode == "data" || change.Mode == "ephemeral" || resource.Effect == fields.Requests {
			continue
		}
		if err := p.add(change, resource); err != nil {
			return nil, fmt.Errorf("%s is not a plan that kubesynth knows: %q %w; %s", name, change.Address, err, howToPlan)
		}
		file.ResourceChanges[i] = resourceChange{} // Its text is no longer needed.
	}
	p.link()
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
	before, after := change.before(), change.after()
	if before.value == nil && after.value == nil { // It is gone already.
		return nil
	}
	config := p.configs[updates.WithoutKeys(change.Address)]
	for _, action := range actions[verbs] {
		c := &updates.Change{
			Address: change.Address, Resource: resource, Provider: config.Provider, Action: action, MovedFrom: change.PreviousAddress,
			Imported: change.Change.Importing != nil, CreatesFirst: verbs == "create delete", Reason: change.ActionReason,
		}
		hasBefore, hasAfter := action != updates.Create, action != updates.Delete && action != updates.Forget
		if hasBefore && !isObject(before.value) || hasAfter && !isObject(after.value) {
			return fmt.Errorf("lacks the values for the actions %q", verbs)
		}
		for _, path := range change.Change.ReplacePaths {
			c.Forcing = append(c.Forcing, spell(resource.Root(), path))
		}
		reader := planReader{reveal: true, whole: true, inRoot: change.ModuleAddress == ""}
		if hasBefore {
			c.Terraform.Before = reader.block(before, nil, resource.Root())
			c.UID, _ = synthesized.Dig(firstBlock(synthesized.Dig(before.value, "metadata")), "uid").(string)
			c.Before = declare(c, c.Terraform.Before)
		}
		if hasAfter {
			c.Terraform.After = reader.block(after, config.Expressions, resource.Root())
			c.After = declare(c, c.Terraform.After)
			masked := c.Terraform.After
			if reader.reveal = false; after.sensitive != nil {
				masked = reader.block(after, config.Expressions, resource.Root())
			}
			c.Terraform.Written = p.written(c, masked, config.Expressions)
		}
		p.noteSecrets(c, before, after)
		p.Changes = append(p.Changes, c)
	}
	return nil
}

func isObject(value any) bool {
	_, is := value.(map[string]any)
	return is
}

func firstBlock(blocks any) any {
	if list, isList := blocks.([]any); isList {
		return synthesized.Element(list, "0")
	}
	return blocks
}

// declare returns the object that a resource's arguments stand for, without links.
func declare(c *updates.Change, arguments map[string]any) *model.Object {
	if c.IsManifest() {
		arguments = map[string]any{"manifest": filledIn(arguments["manifest"], arguments["object"])}
	}
	root := c.Resource.Root()
	config := tree.FromJSON(arguments, root.Plan)
	defer config.Release()
	d := &model.Declaration{Cluster: synthesized.ClusterOf(c.Provider), Address: c.Address, Subject: c.Address}
	new(sent.Objects).Add(d, config, nil)
	inGo := d.Locate
	d.Locate = func(path []any) (string, diag.Position) {
		goPath, at := inGo(path)
		return Respell(root, goPath), at
	}
	return &model.Object{Declaration: d}
}

// filledIn returns a manifest as its resource's "object" has it: with what the provider takes from the
// cluster, but without the nulls and the unknown values that stand for every other field of the kind.
func filledIn(manifest, object any) any {
	switch object := object.(type) {
	case nil, model.Unknown:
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

// link makes objects of the declarations.
func (p *Plan) link() {
	var declarations []*model.Declaration
	var linked []*updates.Change
	alone := func(o *model.Object) *model.Object {
		if o == nil {
			return nil
		}
		return model.New([]*model.Declaration{o.Declaration}, nil).Objects[0]
	}
	for _, c := range p.Changes {
		if c.Before = alone(c.Before); c.IsPatch() {
			c.After = alone(c.After)
		} else if c.After != nil {
			declarations, linked = append(declarations, c.After.Declaration), append(linked, c)
		}
	}
	p.After = model.New(declarations, nil)
	for i, c := range linked {
		c.After = p.After.Objects[i]
	}
}
