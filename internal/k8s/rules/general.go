package rules

import (
	"math"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/k8s/facts"
)

var generalRules = []rule{
	refuse("enum", "A field with a closed set of values holds one of them.", enumClauses()...),
	refuse("whole-number", "A number has no fraction.",
		on(everyKind, checkBlock(wholeNumbers)).from(providerToo)),
}

func enumClauses() []clause {
	clauses := make([]clause, len(facts.Enums))
	for i, enum := range facts.Enums {
		clauses[i] = on(enum.Kinds, checkEach(enum.Fields, func(value *node, r reporter) {
			if has(value) || !enum.AllowsEmpty {
				r.oneOf(value, enum.Values...)
			}
		}).taking(schema.String))
		if enum.ByProvider {
			clauses[i].origin = providerToo
		}
	}
	return clauses
}

func wholeNumbers(block *node, r reporter) {
	for _, value := range block.Items() {
		switch typ := value.Field().Type; {
		case typ.Kind == schema.Number:
			wholeNumber(value, r)
		case typ.Kind == schema.List && typ.Elem.Kind == schema.Number:
			for _, item := range value.Items() {
				wholeNumber(item, r)
			}
		}
	}
}

func wholeNumber(value *node, r reporter) {
	if number, known := value.Number(); known && number != math.Trunc(number) {
		r.report(value, "is not a whole number", "Round it.")
	}
}
