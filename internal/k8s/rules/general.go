package rules

import (
	"math"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/k8s/facts"
)

var generalRules = []Rule{
	refuse("enum", "A field with a closed set of values holds one of them.", enumPlaces()...),
	refuse("whole-number", "A number has no fraction.", on(everyKind, byProvider(wholeNumbers))),
}

func enumPlaces() []place {
	places := make([]place, len(facts.Enums))
	for i, enum := range facts.Enums {
		run := choice(enum.Fields, enum.Values...)
		if enum.AllowsEmpty {
			run = when(isSet(enum.Fields), run)
		}
		if enum.ByProvider {
			run = byProvider(run)
		}
		places[i] = on(enum.Kinds, run)
	}
	return places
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
