package convert

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/gen/gonames"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// maxInline is the longest row of elements that stays on one line.
const maxInline = 72

// leading are the fields and keys that a person writes first, in order.
var leading = []string{"apiVersion", "kind", "metadata", "manifest", "name", "generate_name", "namespace", "image", "key", "type"}

func leadingRank(name string) int {
	if i := slices.Index(leading, name); i >= 0 {
		return i
	}
	return len(leading)
}

// fieldRank puts what names a thing first, then its attributes, its blocks and Terraform's waiting.
func fieldRank(field *schema.Field) int {
	switch rank := leadingRank(field.Name); {
	case rank < len(leading):
		return rank
	case strings.HasPrefix(field.Name, "wait_") || field.Name == "target_state":
		return rank + 3
	case field.Name == "template" || field.Name == "job_template" || strings.HasPrefix(field.Name, "volume"):
		return rank + 2
	case field.Type.Innermost() != nil:
		return rank + 1
	default:
		return rank
	}
}

// members returns each field of a generated struct that is set, as "Name: value".
func (f *goFile) members(value reflect.Value) []string {
	plan := schema.Of(value.Type())
	var members []string
	for _, field := range slices.SortedStableFunc(slices.Values(plan.Fields), func(a, b *schema.Field) int { return fieldRank(a) - fieldRank(b) }) {
		if member := value.Field(field.Index); !member.IsNil() {
			members = append(members, field.GoName+": "+f.value(member, field.Type, f.constants(plan, field)))
		}
	}
	return members
}

// value writes a field's value. constant returns the name for a string that has one, or "".
func (f *goFile) value(value reflect.Value, t *schema.Type, constant func(string) string) string {
	held := reflect.Indirect(value)
	switch t.Kind {
	case schema.String:
		if name := constant(held.String()); name != "" {
			return "jsii.String(" + name + ")"
		}
		return f.text(held.String())
	case schema.Number:
		return "jsii.Number(" + number(held.Float()) + ")"
	case schema.Bool:
		return fmt.Sprintf("jsii.Bool(%t)", held.Bool())
	case schema.Object:
		return "&" + f.typeName(held.Type()) + enclose("{", f.members(held), "}")
	case schema.List:
		return f.list(held, t, constant)
	case schema.Map:
		return f.textMap(held)
	default:
		return f.dynamic(value.Interface())
	}
}

func (f *goFile) list(list reflect.Value, t *schema.Type, constant func(string) string) string {
	items, bare := make([]string, list.Len()), make([]string, 0, list.Len())
	for i := range items {
		if t.Elem.Kind == schema.Object {
			items[i] = enclose("{", f.members(list.Index(i).Elem()), "}")
			continue
		}
		items[i] = f.value(list.Index(i), t.Elem, constant)
		if argument, plain := strings.CutPrefix(items[i], "jsii.String("); plain {
			bare = append(bare, strings.TrimSuffix(argument, ")"))
		}
	}
	switch {
	case len(items) > 0 && len(bare) == len(items):
		return enclose("jsii.Strings(", bare, ")")
	case len(items) == 1 && strings.HasPrefix(items[0], "{\n"):
		return f.opening(t.Go) + "{" + items[0] + "}"
	default:
		return f.opening(t.Go) + enclose("{", items, "}")
	}
}

// textMap writes a map of strings, the only kind that the provider's typed resources have.
func (f *goFile) textMap(value reflect.Value) string {
	entries := make([]string, 0, value.Len())
	for _, key := range sortedKeys(value) {
		entries = append(entries, f.bare(key.String())+": "+f.bare(value.MapIndex(key).Elem().String()))
	}
	return f.qualified(tfPath, "Map") + enclose("(map[string]string{", entries, "})")
}

// constants returns a function that names the constant for a field's value, or returns "".
func (f *goFile) constants(plan *schema.Struct, field *schema.Field) func(string) string {
	return func(value string) string {
		name := gonames.Constant(plan.Subject, field.Name, value)
		if name == "" || !slices.Contains(fields.Facts(plan.Subject, field.Name).Enum, value) {
			return ""
		}
		return f.qualified(plan.Go.PkgPath(), name)
	}
}

// dynamic writes the content of a kubernetes_manifest.
func (f *goFile) dynamic(value any) string {
	switch value := value.(type) {
	case string:
		return f.bare(value)
	case float64:
		return number(value)
	case []any:
		items := make([]string, len(value))
		for i, item := range value {
			items[i] = f.dynamic(item)
		}
		return enclose("[]any{", items, "}")
	case map[string]any:
		keys := sortedKeys(reflect.ValueOf(value))
		slices.SortStableFunc(keys, func(a, b reflect.Value) int { return leadingRank(a.String()) - leadingRank(b.String()) })
		entries := make([]string, len(keys))
		for i, key := range keys {
			entries[i] = f.bare(key.String()) + ": " + f.dynamic(value[key.String()])
		}
		return enclose("map[string]any{", entries, "}")
	case nil:
		return "nil"
	default:
		return fmt.Sprint(value)
	}
}

func sortedKeys(entries reflect.Value) []reflect.Value {
	return slices.SortedFunc(entries.Seq(), func(a, b reflect.Value) int { return cmp.Compare(a.String(), b.String()) })
}

// text writes a template as a *string.
func (f *goFile) text(template string) string {
	if text, escaped := unescaped(template); escaped {
		return f.qualified(tfPath, "Literal") + "(" + quote(text) + ")"
	}
	return "jsii.String(" + quote(template) + ")"
}

// bare writes a template as a string.
func (f *goFile) bare(template string) string {
	if _, escaped := unescaped(template); escaped {
		return "*" + f.text(template)
	}
	return quote(template)
}

// unescaped returns the text that tf.Literal turns into a template, where the two differ.
func unescaped(template string) (text string, escaped bool) {
	text, known := tokens.Text(template)
	return text, known && text != template && tokens.Literal(text) == template
}

// quote prefers a raw string for text with lines, quotes or backslashes.
func quote(text string) string {
	if strings.ContainsAny(text, "\n\"\\") && strconv.CanBackquote(strings.ReplaceAll(text, "\n", "")) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}

// number writes a constant that fits an int on any machine, or else is a float.
func number(value float64) string {
	text := strconv.FormatFloat(value, 'f', -1, 64)
	if _, err := strconv.ParseInt(text, 10, 32); err != nil && !strings.Contains(text, ".") {
		return text + ".0"
	}
	return text
}

func (f *goFile) typeName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return "*" + f.typeName(t.Elem())
	case reflect.Slice:
		return "[]" + f.typeName(t.Elem())
	case reflect.Struct:
		return f.qualified(t.PkgPath(), t.Name())
	default:
		return t.Name()
	}
}

// opening returns what stands before the brace of a list's literal.
func (f *goFile) opening(t reflect.Type) string {
	if t.Kind() == reflect.Pointer {
		return "&" + f.typeName(t.Elem())
	}
	return f.typeName(t)
}

// enclose writes elements on one line where they are short, and else one a line.
func enclose(open string, elements []string, end string) string {
	length := 0
	for _, element := range elements {
		if length += len(element) + len(", "); length > maxInline || strings.Contains(element, "\n") {
			return stacked(open, elements, end)
		}
	}
	return open + strings.Join(elements, ", ") + end
}

func stacked(open string, elements []string, end string) string {
	return open + "\n" + strings.Join(elements, ",\n") + ",\n" + end
}
