package rules

import (
	"math"
	"slices"
	"strings"
)

const definitionVersion, definitionKind = "apiextensions.k8s.io/v1", "CustomResourceDefinition"

// A test holds these to the API's types, which are too slow to compile for every program.
var (
	// keptWhenZero are the fields of a definition and its schemas whose false, 0, "" or [] the API server gives back.
	keptWhenZero = strings.Fields(`served storage path port labelSelectorPath deprecationWarning $ref
		maximum minimum multipleOf maxLength minLength maxItems minItems maxProperties minProperties
		additionalProperties additionalItems optionalOldSelf reason x-kubernetes-preserve-unknown-fields x-kubernetes-list-type x-kubernetes-map-type`)
	// namedSchemas are the maps whose keys are the author's.
	namedSchemas = strings.Fields("properties patternProperties definitions dependencies")
	// schemaFields are all that a schema, its rules and its externalDocs have.
	schemaFields = strings.Fields(`id $schema $ref description type format title default example enum pattern nullable required
		maximum exclusiveMaximum minimum exclusiveMinimum multipleOf maxLength minLength maxItems minItems uniqueItems maxProperties minProperties
		items additionalItems properties additionalProperties patternProperties dependencies definitions allOf anyOf oneOf not externalDocs url
		x-kubernetes-preserve-unknown-fields x-kubernetes-embedded-resource x-kubernetes-int-or-string x-kubernetes-list-map-keys
		x-kubernetes-list-type x-kubernetes-map-type x-kubernetes-validations rule message messageExpression reason fieldPath optionalOldSelf`)
	// literalValues hold any JSON, which comes back as it is.
	literalValues = strings.Fields("default example enum")
)

// definitionEchoes reports each part of a CustomResourceDefinition that does not come back as it is written.
func definitionEchoes(entries *node, report func(value *node, problem, remedy string)) {
	for _, value := range entries.Items() {
		key, known := value.Key()
		empty := value.IsKnown() && len(value.Items()) == 0
		switch {
		case !known:
		case entries.IsMap() && !slices.Contains(schemaFields, key) && inSchema(entries):
			report(value, "is not a field of a schema, so the API server refuses or drops it", "Check its spelling and its level.")
		case slices.Contains(literalValues, key) && (key != "enum" || !empty):
			unsendable(value, report)
			eachValue(value, func(inner *node) { unsendable(inner, report) })
		case slices.Contains(namedSchemas, key) && !empty:
			for _, schema := range value.Items() {
				unsendable(schema, report)
				definitionEchoes(schema, report)
			}
		case empty && (value.IsList() || slices.Contains(namedSchemas, key)),
			entries.IsMap() && isZeroScalar(value) && !slices.Contains(keptWhenZero, key):
			report(value, leftOut, removeIt)
		default:
			unsendable(value, report)
			definitionEchoes(value, report)
		}
	}
}

func inSchema(value *node) bool { return slices.Contains(value.Path().Names(), "openAPIV3Schema") }

func isZeroScalar(value *node) bool {
	text, isText := value.Text()
	number, isNumber := value.Number()
	truth, isBool := value.Bool()
	return isText && text == "" || isNumber && number == 0 || isBool && !truth
}

func unsendable(value *node, report func(value *node, problem, remedy string)) {
	if number, _ := value.Number(); math.Abs(number) >= 1<<63 {
		report(value, "fails the apply, since the provider sends no whole number beyond 64 bits", "Remove it.")
	}
	if value.IsNull() && value.Parent().IsMap() && inSchema(value) {
		report(value, "fails the apply, since the provider sends no null", "Remove it.")
	}
}
