package custom

import (
	"math"
	"strconv"

	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
)

// asSent returns a copy of a value as the provider sends it: without nulls, with whole numbers as
// integers, and with scalars converted to their schema's type.
//
// It does not convert a number or a bool to text, as the provider would. That garbles what was
// written, as when 1.10 becomes "1.1" and no becomes "false", so it stays an error.
func (f *findings) asSent(n *node, value any, at tree.Path) any {
	switch value := value.(type) {
	case map[string]any:
		entries := make(map[string]any, len(value))
		for key, entry := range value {
			if entry != nil {
				entries[key] = f.asSent(n.at(key), entry, append(at, key))
			}
		}
		return entries
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = f.asSent(n.at(i), item, append(at, i))
		}
		return items
	case float64:
		if _, whole := narrowed(value).(int64); !whole && n != nil && n.XIntOrString {
			f.add(plugin.CustomConversion, at, "is neither a whole number nor text, so kubectl would refuse it; Terraform converts it", "Put it in quotes.")
			return strconv.FormatFloat(value, 'g', 10, 64)
		}
		return narrowed(value)
	case string:
		return f.fromText(n, value, at)
	default:
		return value
	}
}

func (f *findings) fromText(n *node, text string, at tree.Path) any {
	var converted any
	switch {
	case n == nil:
	case n.XIntOrString:
		if number, err := strconv.ParseInt(text, 10, 64); err == nil {
			return number
		}
	case n.Type == "boolean":
		if truth, err := strconv.ParseBool(text); err == nil {
			converted = truth
		}
	case n.Type == "integer" || n.Type == "number":
		if number, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(number) && !math.IsInf(number, 0) {
			converted = narrowed(number)
		}
	}
	if converted == nil {
		return text
	}
	f.add(plugin.CustomConversion, at, "is text in place of "+typeNames[n.Type]+", so kubectl would refuse it; Terraform converts it", "Remove the quotes.")
	return converted
}

func narrowed(number float64) any {
	if number == math.Trunc(number) && math.Abs(number) < 1<<63 {
		return int64(number)
	}
	return number
}
