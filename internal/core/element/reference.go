package element

import (
	"regexp"
	"strconv"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/tokens"
)

// AsResolvable returns the reference to the place.
func (p *Place) AsResolvable() cdktf.IResolvable {
	if p.after == "" {
		return p.element.interpolate(&p.path)
	}
	return tokens.NewExpression(p.before + p.element.stringToken(p.path) + p.after)
}

// AsString returns the reference as a string token.
func (p *Place) AsString() *string {
	if p.after == "" {
		return new(p.element.stringToken(p.path))
	}
	return p.AsResolvable().ToString()
}

func (e *Element) stringToken(path string) string {
	token, known := e.stringTokens[path]
	if !known {
		if e.stringTokens == nil {
			e.stringTokens = map[string]string{}
		}
		token = *cdktf.Token_AsString(e.interpolate(&path), nil)
		e.stringTokens[path] = token
	}
	return token
}

// AsNumber returns the reference as a number token.
func (p *Place) AsNumber() *float64 { return cdktf.Token_AsNumber(p.AsResolvable()) }

// AsStringList returns the reference as a list token.
func (p *Place) AsStringList() *[]*string { return cdktf.Token_AsList(p.AsResolvable(), nil) }

// AsNumberList returns the reference as a list token.
func (p *Place) AsNumberList() *[]*float64 { return cdktf.Token_AsNumberList(p.AsResolvable()) }

// AsStringMap returns the reference as a map token.
func (p *Place) AsStringMap() *map[string]*string {
	return cdktf.Token_AsStringMap(p.AsResolvable(), nil)
}

// AsNumberMap returns the reference as a map token.
func (p *Place) AsNumberMap() *map[string]*float64 {
	return cdktf.Token_AsNumberMap(p.AsResolvable(), nil)
}

// AsBoolMap returns the reference as a map token.
func (p *Place) AsBoolMap() *map[string]*bool {
	return cdktf.Token_AsBooleanMap(p.AsResolvable(), nil)
}

// AsAnyMap returns the reference as a map token.
func (p *Place) AsAnyMap() *map[string]any { return cdktf.Token_AsAnyMap(p.AsResolvable(), nil) }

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
