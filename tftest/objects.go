package tftest

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/element"
)

// Objects returns the stack's Kubernetes objects as the provider will send them, for the same
// assertions. They have the API's names, whether a typed resource or a kubernetes_manifest
// declares them, and hold plain text in place of templates. An unknown value reads as its
// template, or as "${...}". These are addresses:
//
//	Deployment                every object of that kind
//	Deployment["shop/web"]    one object
//	Namespace["shop"]         one that is in no namespace
func (s *Stack) Objects() *Blocks { return &s.objects }

// takeFrom adds what the rules know about the stack. It calls jsii.
func (s *Stack) takeFrom(inspected *element.Stack) {
	s.objects.holder = objectsHolder
	for _, object := range inspected.Objects {
		if address := object.Address(); address != "" {
			s.objects.blocks = append(s.objects.blocks, block{address, object.Body()})
		}
	}
	sortBlocks(s.objects.blocks)

	// The manifest has a repeated warning only once for the whole app.
	var each []string
	for _, warning := range inspected.Warnings() {
		s.warnings = slices.DeleteFunc(s.warnings, func(text string) bool { return strings.HasSuffix(text, "["+warning.Rule+"]") })
		subject := warning.Subject
		warning.Subject = ""
		each = append(each, subject+": "+warning.String())
	}
	s.warnings = append(s.warnings, each...)

	s.literals = map[string]any{}
	for template, literal := range inspected.Literals {
		s.literals[s.text(template)] = literal
	}
}

const objectsHolder = "stack's list of objects"

// reference is a template in a stack whose value is known. It matches as either.
type reference struct {
	template string
	literal  any
}

func (r reference) MarshalJSON() ([]byte, error) { return json.Marshal(r.template) }

// differences compares a pattern with the value at a spot.
func (b *Blocks) differences(at spot, shownAs string, pattern, got any) differences {
	got = b.withReferences(got)
	if compare(shownAs, pattern, got) == nil {
		return nil
	}
	return compare(shownAs, b.hide(at, pattern, got), b.hide(at, got, pattern))
}

func (b *Blocks) withReferences(data any) any {
	switch data := data.(type) {
	case string:
		if literal, known := b.literals[data]; known {
			return reference{data, literal}
		}
	case []any:
		list := make([]any, len(data))
		for i, element := range data {
			list[i] = b.withReferences(element)
		}
		return list
	case map[string]any:
		members := make(map[string]any, len(data))
		for name, member := range data {
			members[name] = b.withReferences(member)
		}
		return members
	}
	return data
}
