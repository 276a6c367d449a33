package tree

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/kubesynth/kubesynth/internal/core/placeholder"
	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// Build returns the tree of a pointer to a generated struct. It never fails: a value that
// cannot be encoded becomes a fault, which checks report and encoders leave out.
func Build(config any) *Node {
	value := reflect.ValueOf(config)
	root := &Node{typ: schema.TypeOf(value.Type())}
	if !value.IsNil() {
		root.fill(value)
	}
	return root
}

// BuildDynamic returns the tree of a value of dynamic type.
func BuildDynamic(value any) *Node {
	root := &Node{typ: schema.Any}
	root.fillDynamic(Normalize(value))
	return root
}

// fill reads a value that is not nil.
func (n *Node) fill(value reflect.Value) {
	if n.typ.Kind == schema.Dynamic {
		n.fillDynamic(Normalize(value.Interface()))
		return
	}
	if meaning := placeholder.Lookup(value); meaning != nil {
		n.fillPlaceholder(value, meaning)
		return
	}
	held := reflect.Indirect(value)
	switch n.typ.Kind {
	case schema.String:
		n.fillString(held.String())
	case schema.Number:
		if held.CanInt() {
			n.fillInteger(held.Int())
		} else {
			n.fillNumber(held.Float())
		}
	case schema.Bool:
		n.kind, n.truth = boolKind, held.Bool()
	case schema.List:
		n.fillList(held)
	case schema.Map:
		n.fillMap(held)
	default:
		n.fillObject(value)
	}
}

func (n *Node) fillPlaceholder(value reflect.Value, meaning *placeholder.Meaning) {
	if meaning.Fault != "" {
		n.fail(meaning.Fault, meaning.Remedy)
		return
	}
	if template, ok := meaning.Expression.(string); ok && !n.canHold(template, meaning) {
		n.fail("is given plain text in place of an expression", `Write a reference as a template, as in "${var.name}".`)
		return
	}
	if meaning.Iterator == "" && (meaning.Expression == nil || !meaning.Spread && !n.isBlock()) {
		n.fillDynamic(meaning.Expression)
		return
	}
	n.kind, n.unknown = spreadKind, true
	n.collection = &Node{typ: schema.Any, parent: n}
	n.collection.fillDynamic(meaning.Expression)
	if meaning.Iterator != "" {
		content := &Node{typ: n.typ, parent: n}
		n.kind, n.template, n.children = repeatKind, meaning.Iterator, []*Node{content}
		content.fillObject(value)
	}
}

// canHold is false of a template without an expression that Terraform cannot convert to the node's type.
func (n *Node) canHold(template string, meaning *placeholder.Meaning) bool {
	text, known := tokens.Text(template)
	switch {
	case !known || tokens.HoldsCollection(template):
		return true
	case meaning.Spread:
		return false
	case n.typ.Kind == schema.Bool:
		return text == "true" || text == "false"
	case n.typ.Kind == schema.Number:
		_, err := strconv.ParseFloat(text, 64)
		return err == nil
	default:
		return n.typ.Kind == schema.String
	}
}

// isBlock reports whether the node is a block field, or an element or entry of one.
func (n *Node) isBlock() bool {
	if n.field == nil && n.parent != nil {
		n = n.parent
	}
	return n.field != nil && n.field.Block
}

func (n *Node) fillString(template string) {
	switch {
	case !utf8.ValidString(template):
		n.fail("is not valid UTF-8", "Encode binary data, for example as base64.")
	case tokens.HoldsCollection(template):
		n.fail("is one element of a reference to a whole list or map",
			"Pass the reference on unchanged, or use cdktf.Fn_Jsonencode, Fn_Join, Fn_Concat, Fn_Merge or Fn_Element.")
	default:
		text, known := tokens.Text(template)
		n.kind, n.template, n.text, n.unknown = stringKind, template, text, !known
	}
}

func (n *Node) fillNumber(number float64) {
	switch {
	case tokens.IsNumber(number):
		n.fillToken(tokens.Number(number), number)
	case tokens.IsNumberList(number):
		n.fail("is one element of a reference to a whole list", "Pass the reference on unchanged, or use cdktf.Fn_Concat or Fn_Element.")
	case placeholder.IsCopiedNumber(number):
		n.fail(placeholder.Trace.Fault, placeholder.Trace.Remedy)
	case math.IsNaN(number) || math.IsInf(number, 0):
		n.fail("is not a finite number", "Terraform has no NaN or infinity; set a real number.")
	default:
		n.kind, n.number = numberKind, number
	}
}

func (n *Node) fillInteger(integer int64) {
	if placeholder.IsCopiedInteger(integer) {
		n.fail(placeholder.Trace.Fault, placeholder.Trace.Remedy)
		return
	}
	typ := n.typ
	n.fillDynamic(exactNumber(strconv.FormatInt(integer, 10)))
	n.typ = typ
}

func (n *Node) fillToken(template string, encoded any) {
	n.kind, n.unknown, n.template, n.source = expressionKind, true, template, encoded
}

func (n *Node) fail(message, remedy string) {
	n.kind, n.unknown, n.text, n.template = faultKind, true, message, remedy
}

// Faults yields each value at or below the node that cannot be encoded.
func (n *Node) Faults(yield func(*Node) bool) {
	more := true
	n.Walk(func(n *Node) { more = more && (n.kind != faultKind || yield(n)) })
}

func (n *Node) fillList(list reflect.Value) {
	if list.Len() == 1 && n.fillListToken(scalar(list.Index(0))) {
		return
	}
	n.kind = listKind
	for i, element := range n.makeChildren(list.Len()) {
		element.index = int32(i)
		element.fillMember(list.Index(i))
	}
	if len(n.children) == 1 && n.children[0].kind == nullKind && isSpread(list.Index(0)) {
		n.kind, n.children = nullKind, nil
	}
}

func isSpread(element reflect.Value) bool {
	if element.Kind() != reflect.Pointer {
		return false
	}
	meaning := placeholder.Lookup(element)
	return meaning != nil && meaning.Spread
}

func (n *Node) fillListToken(only reflect.Value) bool {
	if only.Kind() == reflect.Float64 && tokens.IsNumberList(only.Float()) {
		n.fillToken(tokens.Number(only.Float()), []any{only.Float()})
	} else if only.Kind() == reflect.String {
		if token, ok := tokens.Collection(only.String()); ok {
			n.fillToken(token, []any{only.String()})
		}
	}
	return n.kind == expressionKind
}

func (n *Node) fillMap(entries reflect.Value) {
	keys := entries.MapKeys()
	if len(keys) == 1 {
		if token, ok := tokens.Collection(keys[0].String()); ok {
			n.fillToken(token, map[string]any{keys[0].String(): ""})
			return
		}
	}
	if entries.MapIndex(reflect.ValueOf(placeholder.TraceKey)).IsValid() {
		n.fail(placeholder.Trace.Fault, placeholder.Trace.Remedy)
		return
	}
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	n.kind = mapKind
	for i, entry := range n.makeChildren(len(keys)) {
		entry.key = keys[i].String()
		if entry.fillString(entry.key); entry.kind != faultKind {
			*entry = Node{typ: entry.typ, parent: n, key: entry.key}
			entry.fillMember(entries.MapIndex(keys[i]))
		}
	}
}

// fillMember reads an element or an entry.
func (n *Node) fillMember(value reflect.Value) {
	switch {
	case n.parent.typ.Kind == schema.Dynamic:
		n.fillDynamic(value.Interface())
	case !value.IsNil():
		n.fill(value)
	case n.typ.Kind == schema.Dynamic:
		n.kind = nullKind
	default:
		n.fail("is nil", "Remove it, or give it a value.")
	}
}

func (n *Node) fillObject(pointer reflect.Value) {
	n.kind = objectKind
	set := make([]*schema.Field, 0, 32)
	for _, field := range n.typ.Struct.Fields {
		if !field.Of(pointer).IsNil() {
			set = append(set, field)
		}
	}
	for i, child := range n.makeChildren(len(set)) {
		child.typ, child.field = set[i].Type, set[i]
		child.fill(set[i].Of(pointer))
	}
	if n.typ.Struct.Keyed {
		n.makeKeyed(pointer)
	}
}

func (n *Node) makeChildren(count int) []*Node {
	nodes := make([]Node, count)
	n.children = make([]*Node, count)
	for i := range nodes {
		nodes[i].typ, nodes[i].parent, n.children[i] = elementType(n.typ), n, &nodes[i]
	}
	return n.children
}

// fillDynamic reads a result of Normalize.
func (n *Node) fillDynamic(value any) {
	n.typ = schema.Any
	switch value := value.(type) {
	case nil:
		n.kind = nullKind
	case string:
		n.fillString(value)
	case float64:
		n.fillNumber(value)
	case bool:
		n.kind, n.truth = boolKind, value
	case []any:
		n.fillList(reflect.ValueOf(value))
	case map[string]any:
		n.fillMap(reflect.ValueOf(value))
	case unencodable:
		n.fail(value.message, value.remedy)
	}
}

func scalar(value reflect.Value) reflect.Value {
	for value.Kind() == reflect.Pointer || value.Kind() == reflect.Interface {
		value = value.Elem()
	}
	return value
}
