package stacks

import (
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// loadPlan declares each instance that will exist after the apply.
func loadPlan(source Source) (*App, error) {
	plan, name, err := readPlan(source)
	if err != nil {
		return nil, err
	}
	configs := plan.configs()
	app := &App{}
	for _, change := range plan.ResourceChanges {
		resource := fields.ResourceOf(change.Type)
		if resource == nil || change.Mode != "managed" || change.Deposed != "" {
			continue
		}
		after := change.after()
		if after.value == nil {
			continue
		}
		written := configs[updates.WithoutKeys(change.Address)]
		reader := planReader{reveal: source.Reveal, inRoot: change.ModuleAddress == ""}
		body := reader.block(after, written.Expressions, resource.Root())
		config := tree.FromJSON(body, resource.Root().Plan)
		app.Add(&model.Declaration{
			Cluster: synthesized.ClusterOf(written.Provider), Stack: source.Stack, Address: change.Address, Subject: change.Address, Position: diag.Position{File: name},
		}, config, nil)
		config.Release()
	}
	return app, nil
}

// planned is a value in a plan, with the two trees that mark its parts. A mark of true holds for all below it.
type planned struct{ value, unknown, sensitive any }

func (p planned) isUnknown() bool { return p.unknown == true }

func (p planned) part(pick func(any) any) planned {
	part := planned{pick(p.value), pick(p.unknown), pick(p.sensitive)}
	if p.sensitive == true {
		part.sensitive = true
	}
	return part
}

func (p planned) entry(key string) planned {
	return p.part(func(whole any) any { return synthesized.Dig(whole, key) })
}

func (p planned) elements() []planned {
	values, _ := p.value.([]any)
	elements := make([]planned, len(values))
	for i := range values {
		elements[i] = p.part(func(whole any) any {
			if list, _ := whole.([]any); i < len(list) {
				return list[i]
			}
			return nil
		})
	}
	return elements
}

// A planReader turns a planned resource back into a config in Terraform's JSON syntax.
type planReader struct {
	reveal, inRoot bool
	// whole keeps what the plan has from the server, and a typed Secret's data, which its schema keeps out of findings.
	whole bool
}

// block leaves out what the plan has from the server, or will have. The expressions tell that from
// what the user wrote. They are nil in a dynamic block, which plans do not describe.
func (r planReader) block(p planned, expressions map[string]any, block *fields.Block) map[string]any {
	body := map[string]any{}
	for _, argument := range block.Plan.Fields {
		field, value, written := block.Field(argument.Name), p.entry(argument.Name), expressions[argument.Name]
		switch {
		case field.Computed && value.isUnknown() && (argument.Block || !r.mayBeUnknown(written)):
		case isLiveNodePort(written) && (value.isUnknown() || !r.whole):
		case argument.Block && !value.isUnknown():
			body[argument.Name] = r.blocks(value, written, field)
		case field.Computed && expressions != nil && written == nil && !r.whole:
		case argument.Sensitive && value.value == nil && written != nil && isWriteOnly(block, argument.Name):
			body[argument.Name] = model.Unknown{Sensitive: true}
		case argument.Sensitive && r.whole:
			body[argument.Name] = planReader{reveal: true}.attribute(value)
		case block.Plan.Subject == fields.ManifestType && argument.Name == "manifest":
			body[argument.Name] = r.manifest(value)
		default:
			body[argument.Name] = r.attribute(value)
		}
	}
	return body
}

// mayBeUnknown is false of an expression that Terraform could evaluate, and so found to be null.
func (r planReader) mayBeUnknown(expression any) bool {
	described, isWritten := expression.(map[string]any)
	_, isConstant := described["constant_value"]
	references, _ := described["references"].([]any)
	onlyVariables := r.inRoot && len(references) > 0 && !slices.ContainsFunc(references, func(reference any) bool {
		text, _ := reference.(string)
		return !strings.HasPrefix(text, "var.")
	})
	return isWritten && !isConstant && !onlyVariables
}

// isLiveNodePort is true of an expression that a synth wrote to keep what the server chose.
func isLiveNodePort(expression any) bool {
	references, _ := synthesized.Dig(expression, "references").([]any)
	return slices.ContainsFunc(references, func(reference any) bool {
		text, _ := reference.(string)
		return strings.HasPrefix(text, synthesized.LiveService)
	})
}

func isWriteOnly(block *fields.Block, name string) bool {
	return slices.ContainsFunc(block.Fields, func(field *fields.Field) bool { return field.WriteOnly == name })
}

func (r planReader) blocks(p planned, written any, field *fields.Field) []any {
	elements := p.elements()
	blocks := make([]any, len(elements))
	for i, element := range elements {
		if blocks[i] = (model.Unknown{}); !element.isUnknown() {
			blocks[i] = r.block(element, describedBlock(written, i, len(elements), field), field.Child)
		}
	}
	return blocks
}

// manifest keeps an object's type readable, even where all of it is marked as sensitive.
func (r planReader) manifest(p planned) any {
	manifest := r.attribute(p)
	if body, isKnown := manifest.(map[string]any); isKnown {
		for _, key := range []string{"apiVersion", "kind"} {
			body[key] = planReader{reveal: true}.attribute(p.entry(key))
		}
	}
	return manifest
}

// attribute hides sensitive values one by one, so that the keys around them stay.
func (r planReader) attribute(p planned) any {
	if p.isUnknown() {
		return model.Unknown{Sensitive: p.sensitive == true}
	}
	switch value := p.value.(type) {
	case nil:
		return nil
	case []any:
		list := make([]any, len(value))
		for i, element := range p.elements() {
			list[i] = r.attribute(element)
		}
		return list
	case map[string]any:
		// The value lacks the keys of unknown entries.
		unknown, _ := p.unknown.(map[string]any)
		entries := make(map[string]any, len(value))
		for _, keyed := range []map[string]any{value, unknown} {
			for key := range keyed {
				if _, done := entries[tokens.Literal(key)]; !done {
					entries[tokens.Literal(key)] = r.attribute(p.entry(key))
				}
			}
		}
		return entries
	}
	if p.sensitive == true && !r.reveal {
		return model.Unknown{Sensitive: true}
	}
	if text, isText := p.value.(string); isText {
		return tokens.Literal(text)
	}
	return tree.Normalize(p.value)
}
