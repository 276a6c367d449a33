package check

import (
	"cmp"
	"fmt"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

var required = &Rule{
	Name:    "required",
	Summary: "A config, and each field and block that its schema requires, is set.",
	Check: func(object *tree.Node, report *Reporter) {
		for _, field := range object.Schema().Fields {
			if !field.Required {
				continue
			}
			if value := object.Get(field.Name); value.IsAbsent() && (!field.Nullable || !value.IsNull()) {
				report.Report(object.At(field.Name), "is required", cmp.Or(remedyFor(object.Schema(), field.Name), "Set it."))
			}
		}
	},
}

func remedyFor(plan *schema.Struct, field string) string {
	if advisor, ok := plan.Marker.(Advisor); ok {
		return advisor.RemedyFor(plan.Subject, field)
	}
	return ""
}

var blockCount = &Rule{
	Name:    "block-count",
	Summary: "A list has no fewer and no more blocks than its schema allows.",
	Check: func(object *tree.Node, report *Reporter) {
		for _, list := range object.Items() {
			field := list.Field()
			if field == nil || field.MinItems == 0 && field.MaxItems == 0 || !list.IsList() {
				continue
			}
			count, exact := list.Len()
			if field.MaxItems > 0 && count > field.MaxItems {
				report.Report(list, fmt.Sprintf("has too many blocks: %d", count), fmt.Sprintf("Give at most %d.", field.MaxItems))
			}
			if exact && count < field.MinItems {
				report.Report(list, fmt.Sprintf("has too few blocks: %d", count), fmt.Sprintf("Give at least %d.", field.MinItems))
			}
		}
	},
}

// Encodable finds what cannot be written, and would be left out.
var Encodable = &Rule{
	Mandatory: true,
	Name:      "encodable",
	Summary:   "A value can be written as Terraform: no nil element, invalid UTF-8, NaN, part of a list token, plain text for an expression, or changed result of `tf.Expr`. It cannot be turned off.",
	Check: func(value *tree.Node, report *Reporter) {
		message, remedy := value.Fault()
		report.Report(value, message, remedy)
	},
}

// checkValue runs the rules that look at single values rather than objects.
func checkValue(value *tree.Node, report *Reporter) {
	if message, _ := value.Fault(); message != "" {
		report.Run(Encodable, value)
	}
	checkComposed(value, report)
	if text, key := value.Templates(); tokens.HasExpression(text) || tokens.HasExpression(key) {
		checkTemplates(value, report)
	}
}

// NilConfig is the finding about a config that is nil where it must not be.
func NilConfig(typeName string) diag.Finding {
	return required.Finding("the config is nil", "Pass a &"+typeName+"{...} with its required fields.")
}
