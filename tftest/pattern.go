package tftest

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// A pattern is a wanted value as JSON data, in which a set may also stand: a list whose order does not count.
type set []any

// pattern stops the test if want cannot be matched.
func (b *Blocks) pattern(t testing.TB, want any) any {
	t.Helper()
	defer takeTurn(t)() // want may hold references.
	root, err := treeOf(want)
	if err != nil {
		t.Fatalf("the wanted value cannot be matched: %v", err)
	}
	return b.refine(root, root.JSON(tree.Encoding{Templates: true}))
}

func isTyped(want any) bool {
	_, typed := want.(interface{ ToTerraform() map[string]any })
	return typed
}

func treeOf(want any) (root *tree.Node, err error) {
	switch {
	case isTyped(want):
		if err := refuseMetaArguments(reflect.ValueOf(want)); err != nil {
			return nil, err
		}
		root = tree.Build(want)
	case want != nil && isTyped(reflect.New(reflect.TypeOf(want)).Interface()):
		// A config given by value would be read by its Go names.
		return nil, fmt.Errorf("pass a pointer, as in &%T{...}", want)
	default:
		root = tree.BuildDynamic(want)
	}
	root.Walk(func(n *tree.Node) {
		if message, remedy := n.Fault(); message != "" {
			err = fmt.Errorf("%s %s", strings.TrimSpace(n.Path().InGo()+" "+message+"."), remedy)
		}
	})
	return root, err
}

// refuseMetaArguments keeps a match from passing by ignoring them: cdktf encodes those, not the config.
func refuseMetaArguments(config reflect.Value) error {
	if config.Kind() != reflect.Pointer || config.IsNil() {
		return fmt.Errorf("it is a nil %v", config.Type())
	}
	for field, value := range config.Elem().Fields() {
		if _, attribute := field.Tag.Lookup("tf"); !attribute && field.IsExported() && !value.IsZero() {
			return fmt.Errorf(`%s is a meta-argument. Match it by its Terraform name, as in map[string]any{"count": 2}`, field.Name)
		}
	}
	return nil
}

// refine turns a node's JSON into its pattern. The node is nil inside a dynamic block.
func (b *Blocks) refine(node *tree.Node, data any) any {
	field := node.Field()
	switch held := data.(type) {
	case string:
		data = b.text(held)
	case map[string]any:
		data = b.refineMembers(node, held)
	case []any:
		items := node.Items()
		for i, element := range held {
			var item *tree.Node
			if len(items) == len(held) {
				item = items[i]
			}
			held[i] = b.refine(item, element)
		}
		if field != nil && field.Set {
			data = set(held)
		}
	}
	if field != nil && field.Sensitive {
		return b.hide(valuePath{secret: true}, data, nil)
	}
	return data
}

func (b *Blocks) refineMembers(node *tree.Node, members map[string]any) map[string]any {
	children := map[string]*tree.Node{}
	for _, child := range node.Items() {
		_, key := child.Templates()
		if child.Field() != nil {
			key = child.Field().Name
		}
		children[key] = child
	}
	refined := make(map[string]any, len(members))
	for key, value := range members {
		// An object type's JSON has nulls for the members that were left out, and a keyed struct's may have defaults.
		child := children[key]
		if leftOut := value == nil && node.Schema() != nil && child == nil || child.IsPreset() && child.Field() != nil; !leftOut {
			refined[b.text(key)] = b.refine(child, value)
		}
	}
	return refined
}

// text returns a wanted template as the stack or the plan would hold it.
func (b *Blocks) text(template string) string {
	if b.scope == nil {
		if text, known := tokens.Text(template); known {
			return text
		}
		return template
	}
	if !tokens.InString(template) {
		return template
	}
	resolver := cdktf.NewDefaultTokenResolver(cdktf.NewStringConcat())
	return fmt.Sprint(cdktf.Tokenization_Resolve(template, &cdktf.ResolveOptions{Scope: b.scope, Resolver: resolver}))
}
