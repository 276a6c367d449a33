// Package hcl writes Terraform's JSON syntax as formatted HCL that means the same.
//
// JSON does not tell a block from an object, or a template from a reference or from plain text.
// The plan of the generated struct does, and so does a table of Terraform's own blocks.
package hcl

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/schema"
)

// StaticIterator marks a static block that JSON holds as a dynamic one, to keep its place.
const StaticIterator = "static_block"

// Outline names the blocks that a body may have, each with those nested in it.
type Outline map[string]Outline

// Schemas tell the blocks of providers' types from their attributes. The keys are such as
// "resource.kubernetes_pod_v1" and "provider.kubernetes".
type Schemas struct {
	Plans map[string]*schema.Struct
	// Outlines stand in for the types that have no plan.
	Outlines map[string]Outline
}

// Body returns the attributes and blocks of a config or a nested block. It may hold tokens, and so is not checked.
func Body(body map[string]any, plan *schema.Struct) string {
	var w writer
	w.body(body, layout{plan: plan, provided: true})
	return w.formatted()
}

// Block returns one block of a file, for a caller that sets their order and knows its strings to be valid.
// The plan is nil for a block that no provider defines.
func Block(keyword string, labels []string, body map[string]any, plan *schema.Struct) string {
	var w writer
	for _, top := range topLevel {
		if top.keyword == keyword {
			top.body.plan, top.body.provided = plan, plan != nil
			w.block(keyword, labels, body, top.body)
		}
	}
	return w.formatted()
}

// File returns a whole configuration. Its error names each place that HCL cannot hold with the same meaning.
func File(configuration map[string]any, schemas Schemas) (string, error) {
	w := writer{schemas: schemas}
	rest := maps.Clone(configuration)
	delete(rest, commentKey)
	w.comment(configuration[commentKey])
	for _, top := range topLevel {
		w.within(top.keyword, func() { w.blocks(top.keyword, nil, rest[top.keyword], top.member) })
		delete(rest, top.keyword)
	}
	for _, keyword := range slices.Sorted(maps.Keys(rest)) {
		w.within(keyword, func() { w.refuse("is not a block of Terraform's that kubesynth knows") })
	}
	if w.refusals != nil {
		return "", errors.New(strings.Join(w.refusals, "\n"))
	}
	return w.formatted(), nil
}
