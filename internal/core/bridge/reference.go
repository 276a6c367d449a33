package bridge

import (
	"regexp"
	"strconv"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/core/bridge/resolvable"
	"github.com/kubesynth/kubesynth/internal/core/element"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// Place is an [element.Place] that can also be referred to. Generated packages call its methods.
type Place struct {
	construct *Construct
	at        *element.Place
}

// Place returns the place of the whole config.
func (c *Construct) Place() *Place { return &Place{c, c.Root()} }

// Output returns the place of a module's output.
func (c *Construct) Output(name string) *Place { return &Place{c, c.Root().Output(name)} }

// Attribute returns the place of an attribute or a nested block.
func (p *Place) Attribute(name string) *Place { return &Place{p.construct, p.at.Attribute(name)} }

// Index returns the place of a list's element.
func (p *Place) Index(index *float64) *Place { return &Place{p.construct, p.at.Index(index)} }

// Key returns the place of a map's entry.
func (p *Place) Key(key *string) *Place { return &Place{p.construct, p.at.Key(key)} }

// Position returns the place of a tuple's element.
func (p *Place) Position(index int) *Place { return &Place{p.construct, p.at.Position(index)} }

// Only returns the same place for a block that Terraform holds as a list of one.
func (p *Place) Only() *Place { return &Place{p.construct, p.at.Only()} }

// ToList returns the same place for a set.
func (p *Place) ToList() *Place { return &Place{p.construct, p.at.ToList()} }

// Input returns a copy of what is configured at the place, or nil.
func (p *Place) Input() any { return p.at.Input() }

// Set configures a copy of the value. Nil resets.
func (p *Place) Set(value any) {
	p.at.Set(value)
	host.changed(p.construct)
}

// Reset unsets the value.
func (p *Place) Reset() { p.Set(nil) }

// AsResolvable returns the reference to the place.
func (p *Place) AsResolvable() cdktf.IResolvable {
	before, path, after := p.at.Address()
	if after == "" {
		reference := p.construct.interpolate(path)
		p.leadBack(reference)
		return reference
	}
	return resolvable.NewExpression(before + p.construct.stringToken(path) + after)
}

// AsString returns the reference as a string token.
func (p *Place) AsString() *string {
	if _, path, after := p.at.Address(); after == "" {
		token := p.construct.stringToken(path)
		p.leadBack(token)
		return &token
	}
	return p.AsResolvable().ToString()
}

// leadBack lets rules find the place again from a reference to it.
func (p *Place) leadBack(reference any) {
	if _, _, after := p.at.Address(); after == "" && p.construct.Keyword != element.Module {
		tree.Refer(reference, p.at)
	}
}

// leadBackFrom is leadBack for the token in a list or a map.
func (p *Place) leadBackFrom(elementOrKey string) {
	if token, ok := tokens.Collection(elementOrKey); ok {
		p.leadBack(token)
	}
}

func (c *Construct) interpolate(path string) cdktf.IResolvable {
	return serially(func() cdktf.IResolvable { return c.interpolateUnlocked(path) })
}

func (c *Construct) interpolateUnlocked(path string) cdktf.IResolvable {
	if module, ok := c.Base.(cdktf.TerraformModule); ok {
		return c.moduleOutput(module, path)
	}
	return c.Base.(cdktf.IInterpolatingParent).InterpolationForAttribute(&path)
}

func (c *Construct) stringToken(path string) string {
	return serially(func() string { return c.stringTokenUnlocked(path) })
}

func (c *Construct) stringTokenUnlocked(path string) string {
	token, known := c.stringTokens[path]
	if known {
		return token
	}
	if c.Keyword == element.Module {
		token = *cdktf.Token_AsString(c.interpolateUnlocked(path), nil)
	} else {
		token = callUnlocked("reference", c.number, path)
	}
	if c.stringTokens == nil {
		c.stringTokens = map[string]string{}
	}
	c.stringTokens[path] = token
	return token
}

// AsNumber returns the reference as a number token.
func (p *Place) AsNumber() *float64 {
	reference := p.AsResolvable()
	token := serially(func() *float64 { return cdktf.Token_AsNumber(reference) })
	p.leadBack(tokens.Number(*token))
	return token
}

// AsStringList returns the reference as a list token.
func (p *Place) AsStringList() *[]*string {
	token := resolvable.Register(cdktf.Token_AsList, p.AsResolvable())
	p.leadBackFrom(*(*token)[0])
	return token
}

// AsNumberList returns the reference as a list token.
func (p *Place) AsNumberList() *[]*float64 {
	reference := p.AsResolvable()
	return serially(func() *[]*float64 { return cdktf.Token_AsNumberList(reference) })
}

// AsStringMap returns the reference as a map token.
func (p *Place) AsStringMap() *map[string]*string {
	token := resolvable.Register(cdktf.Token_AsStringMap, p.AsResolvable())
	for key := range *token {
		p.leadBackFrom(key)
	}
	return token
}

// AsNumberMap returns the reference as a map token.
func (p *Place) AsNumberMap() *map[string]*float64 {
	return resolvable.Register(cdktf.Token_AsNumberMap, p.AsResolvable())
}

// AsBoolMap returns the reference as a map token.
func (p *Place) AsBoolMap() *map[string]*bool {
	return resolvable.Register(cdktf.Token_AsBooleanMap, p.AsResolvable())
}

// AsAnyMap returns the reference as a map token.
func (p *Place) AsAnyMap() *map[string]any {
	return resolvable.Register(cdktf.Token_AsAnyMap, p.AsResolvable())
}

// MapArguments returns the arguments for one of cdktf's map classes, such as NewStringMap.
func (p *Place) MapArguments() (cdktf.IInterpolatingParent, *string) {
	return &collectionParent{p}, new("")
}

// ListArguments returns the arguments for one of cdktf's list classes, such as NewStringListList.
func (p *Place) ListArguments() (cdktf.IInterpolatingParent, *string, *bool) {
	return &collectionParent{p}, new(""), new(false)
}

type collectionParent struct{ place *Place }

// lookup matches what cdktf's collection classes append: an index, an unescaped key, or both.
var lookup = regexp.MustCompile(`(?s)^(?:\[([-+.e0-9]+)\])?(\["(.*)"\])?$`)

func (c *collectionParent) InterpolationForAttribute(suffix *string) cdktf.IResolvable {
	place := c.place
	if match := lookup.FindStringSubmatch(*suffix); match != nil {
		if index, err := strconv.ParseFloat(match[1], 64); err == nil {
			place = place.Index(&index)
		}
		if match[2] != "" {
			place = place.Key(&match[3])
		}
	}
	return place.AsResolvable()
}
