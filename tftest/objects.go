package tftest

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/synthesis"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/tokens"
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
func (s *Stack) takeFrom(inspected *synthesis.Stack) {
	s.objects.holder = objectsHolder
	for _, object := range inspected.Objects() {
		if address := object.Address(); address != "" {
			s.objects.blocks = append(s.objects.blocks, block{address, plain(object.Sent())})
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

// differences compares a pattern with the value at a path.
func (b *Blocks) differences(at valuePath, shownAs string, pattern, got any) differences {
	got = b.withReferences(got)
	if compare(shownAs, pattern, got) == nil {
		return nil
	}
	return compare(shownAs, b.hide(at, pattern, got), b.hide(at, got, pattern))
}

func (b *Blocks) withReferences(data any) any {
	return tree.MapLeaves(data, strings.Clone, func(leaf any) any {
		template, isText := leaf.(string)
		if literal, known := b.literals[template]; isText && known {
			return reference{template, literal}
		}
		return leaf
	})
}

// plain returns an object as JSON data, in which an unknown value is its template.
func plain(object *tree.Node) map[string]any {
	return tree.MapLeaves(object.Data(), strings.Clone, func(leaf any) any {
		switch leaf := leaf.(type) {
		case tree.Unknown:
			return cmp.Or(tokens.Elide(leaf.Template), tree.UnknownKey)
		case int64:
			return tree.Normalize(leaf)
		}
		return leaf
	}).(map[string]any)
}
