package sent

import (
	"encoding/base64"
	"strconv"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// scalar returns an attribute as the API gets it, or nil if the provider leaves it out.
func scalar(n *tree.Node, field *fields.Field) *tree.Node {
	value := attribute(n, field)
	number, isNumber := value.(float64)
	switch {
	case value == zeros[field.Terraform.Type.Kind] && !field.SendsZero(),
		field.DropsZero && value == "0",
		isNumber && field.Least != 0 && number < field.Least:
		return nil
	default:
		return derived(inShape(value, field.API.Shape), n)
	}
}

// derived takes nil for a value that is unknown.
func derived(value any, from *tree.Node) *tree.Node {
	if value == nil {
		return tree.Opaque(from)
	}
	return tree.Scalar(value, from)
}

var zeros = [...]any{schema.String: "", schema.Number: 0.0, schema.Bool: false}

// attribute returns a string, a number or a bool as it reaches the provider, or nil if it is unknown.
func attribute(n *tree.Node, field *fields.Field) any {
	if n.IsAbsent() && field.Default != nil {
		return field.Default
	}
	return converted(n, field.Terraform.Type.Kind)
}

// converted changes a value's type as Terraform does. It returns nil for one that is unknown, or does not fit.
func converted(n *tree.Node, to schema.Kind) any {
	if n.IsAbsent() {
		return zeros[to]
	}
	return asKind(primitive(n), to)
}

// primitive returns a known string, number or bool, or nil.
func primitive(n *tree.Node) any {
	if text, known := n.Text(); known {
		return text
	}
	if number, known := n.Number(); known {
		return number
	}
	if truth, known := n.Bool(); known {
		return truth
	}
	return nil
}

// asKind returns nil for a value that Terraform cannot convert.
func asKind(value any, to schema.Kind) any {
	switch held := value.(type) {
	case string:
		if to == schema.String {
			return value
		}
		if to == schema.Bool && (held == "true" || held == "false") {
			return held == "true"
		}
		if number, err := strconv.ParseFloat(held, 64); to == schema.Number && err == nil && number-number == 0 {
			return number
		}
	case float64:
		if to == schema.Number {
			return value
		}
		if to == schema.String {
			return strconv.FormatFloat(held, 'f', -1, 64)
		}
	case bool:
		if to == schema.Bool {
			return value
		}
		if to == schema.String {
			return strconv.FormatBool(held)
		}
	}
	return nil
}

// inShape turns a typed resource's value into the API's. Text that is no number stays text.
func inShape(value any, shape fields.Shape) any {
	switch held := value.(type) {
	case float64:
		if shape == fields.Int32 {
			return float64(int32(int64(held))) //nolint:gosec // The provider cuts it so.
		}
		return float64(int64(held))
	case string:
		switch shape {
		case fields.Int32, fields.IntOrString:
			return integer(value, 10, 32)
		case fields.Int64:
			return integer(value, 10, 64)
		case fields.Octal:
			return integer(value, 8, 32)
		case fields.Bytes:
			return base64.StdEncoding.EncodeToString([]byte(held))
		default:
		}
	}
	return value
}

func integer(text any, base, bits int) any {
	if number, err := strconv.ParseInt(text.(string), base, bits); err == nil {
		return float64(number)
	}
	return text
}

// entries converts those of a map, and leaves out its nulls.
func entries(n *tree.Node, field *fields.Field, convert func(entry *tree.Node) *tree.Node) *tree.Node {
	if !n.IsMap() {
		return tree.Opaque(n)
	}
	members := make([]*tree.Node, 0, len(n.Items()))
	for _, entry := range n.Items() {
		if _, key := entry.Templates(); !entry.IsAbsent() {
			members = append(members, convert(entry).AsEntry(key))
		}
	}
	return tree.Collect(field.Body.Type, n, members)
}
