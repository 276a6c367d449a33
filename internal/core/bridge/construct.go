package bridge

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go/runtime"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/core/bridge/resolvable"
	"github.com/kubesynth/kubesynth/internal/core/element"
	"github.com/kubesynth/kubesynth/internal/core/placeholder"
	"github.com/kubesynth/kubesynth/internal/core/synthesis"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// Construct is an element that also exists in cdktf.
type Construct struct {
	*element.Element
	// Base is the cdktf class that the generated struct embeds.
	Base cdktf.TerraformElement

	number       int
	unsent       bool
	stringTokens map[string]string
	// moduleCount goes among the inputs, since cdktf gives a module no count.
	moduleCount any
}

// NewResource makes self, which embeds an unset cdktf class, a resource, a data source or an ephemeral resource.
func NewResource(keyword element.Keyword, self cdktf.TerraformElement, scope constructs.Construct, id *string, provider, typeName string, config any) *Construct {
	return create(element.New(keyword, typeName, config), self, scope, id, func(c *Construct) []any {
		return []any{c.metaArguments(), typeName, provider}
	})
}

// NewProvider makes self, which embeds an unset cdktf.TerraformProvider, a provider block.
// The constraint applies unless the config's VersionConstraint is set.
func NewProvider(self cdktf.TerraformProvider, scope constructs.Construct, id *string, source, constraint string, config any) *Construct {
	name := source[strings.LastIndex(source, "/")+1:]
	return create(element.New(element.Provider, name, config), self, scope, id, func(c *Construct) []any {
		if chosen := element.Argument[*string](c.Element, "VersionConstraint"); chosen != nil {
			constraint = *chosen
		}
		return []any{&cdktf.TerraformProviderConfig{
			TerraformResourceType:      &name,
			TerraformProviderSource:    &source,
			TerraformGeneratorMetadata: &cdktf.TerraformProviderGeneratorMetadata{ProviderName: &name, ProviderVersionConstraint: &constraint},
		}}
	})
}

// classes are not in Go's type registry, so jsii takes no method of a generated struct for an override.
var classes = map[element.Keyword]runtime.FQN{
	element.Resource:   "kubesynth.Resource",
	element.DataSource: "kubesynth.DataSource",
	element.Ephemeral:  "kubesynth.Ephemeral",
	element.Provider:   "kubesynth.Provider",
	element.Module:     "kubesynth.Module",
}

// create makes self the Go side of a new object in Node.js. options returns the last arguments of its class, and runs without the lock.
func create(e *element.Element, self cdktf.TerraformElement, scope constructs.Construct, id *string, options func(*Construct) []any) *Construct {
	c := &Construct{Element: e}
	e.Ask = func() element.Description {
		m := fromJSON[*synthesis.Member](call("describe", c.number))
		m.Element = e
		return m
	}
	e.Resend = func() { host.changed(c) }
	err := attempt(func() {
		if isNil(scope) || id == nil {
			panic(errors.New("its scope or id is nil; pass a stack and a name"))
		}
		last := options(c)
		resolvable.Serially(func() {
			load()
			c.number, host.constructs = len(host.constructs), append(host.constructs, c)
			runtime.Create(classes[e.Keyword], append([]any{scope, id, host, c.number}, last...), self)
			c.Base = reflect.ValueOf(self).Elem().Field(0).Interface().(cdktf.TerraformElement)
			host.enqueue(c)
			host.bySelf[self] = c
		})
	})
	if err != nil {
		panic(fmt.Errorf("%v: cannot create a %T: %w", e.Position(), self, err))
	}
	return c
}

// isNil also finds a nil pointer in an interface.
func isNil(value any) bool {
	held := reflect.ValueOf(value)
	return !held.IsValid() || held.Kind() == reflect.Pointer && held.IsNil()
}

// Of returns the construct behind a generated struct.
func Of(self cdktf.TerraformElement) *Construct {
	return serially(func() *Construct { return host.bySelf[self] })
}

// Attributes returns the block's body, as Node.js holds it.
func (c *Construct) Attributes() map[string]any { return c.attributes(crossing()) }

func (c *Construct) attributes(encoding tree.Encoding) map[string]any {
	body := c.Body(encoding)
	if c.moduleCount != nil {
		body["count"] = c.moduleCount
	}
	return body
}

// AddOverride passes an override on to cdktf.
func (c *Construct) AddOverride(path *string, value any) {
	if needsEncoding(reflect.ValueOf(value)) {
		value = c.OverrideValue(*path, value).JSON(crossing())
	}
	resolvable.Serially(func() { c.Base.AddOverride(path, value) })
	c.Changed()
}

// needsEncoding reports whether jsii would misread a value or could not hand it back: nil, or a
// value that is or holds a placeholder, a generated struct or a resolvable.
func needsEncoding(value reflect.Value) bool {
	switch value.Kind() {
	case reflect.Invalid:
		return true
	case reflect.Interface:
		return !value.IsNil() && needsEncoding(value.Elem())
	case reflect.Pointer:
		_, generated := value.Interface().(interface{ ToTerraform() map[string]any })
		return generated || resolvable.Is(value.Interface()) || placeholder.Lookup(value) != nil || !value.IsNil() && needsEncoding(value.Elem())
	case reflect.Slice, reflect.Map:
		for _, member := range value.Seq2() {
			if needsEncoding(member) {
				return true
			}
		}
		return placeholder.Lookup(value) != nil
	default:
		return false
	}
}
