package hcl

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/schema"
)

// layout tells how the members of one body are written.
type layout struct {
	keywords keywords
	plan     *schema.Struct
	outline  Outline
	// style is that of an attribute which is no keyword.
	style style
	// provided is set where a schema defines the body, which may then have dynamic blocks.
	provided bool
	// unknown is set where that schema is missing.
	unknown bool
}

// ofType returns the layout for one type of a typed block.
func (l layout) ofType(keyword, name string, schemas Schemas) layout {
	key := keyword + "." + name
	outline, isOutlined := builtIn[key]
	if !isOutlined {
		outline, isOutlined = schemas.Outlines[key]
	}
	if l.plan = schemas.Plans[key]; l.plan == nil {
		l.outline = outline
	}
	l.provided = keyword != "backend"
	l.unknown = l.provided && l.plan == nil && !isOutlined
	return l
}

// member returns what a name is in this body. A name that nothing explains is an attribute.
func (l layout) member(name string) member {
	nested := layout{style: l.style, provided: l.provided, unknown: l.unknown}
	if field := l.plan.Field(name); field != nil {
		nested.plan = field.Type.Innermost()
		if field.Type.Kind == schema.Map {
			return member{block: field.Block, labels: 1, body: nested}
		}
		return member{block: field.Block, body: nested}
	}
	if keyword, isKeyword := l.keywords[name]; isKeyword {
		return keyword
	}
	outline, isBlock := l.outline[name]
	nested.outline = outline
	return member{style: l.style, block: isBlock || l.isDynamic(name), body: nested}
}

func (l layout) isDynamic(name string) bool {
	return name == "dynamic" && l.provided && l.plan.Field(name) == nil
}

// order returns the names in a body as they are written.
func (l layout) order(body map[string]any) []string {
	ranks := make(map[string]int, len(body))
	for name := range body {
		m := l.member(name)
		if ranks[name] = m.rank; m.block && m.rank == 0 {
			ranks[name] = 1
		}
	}
	return slices.SortedFunc(maps.Keys(body), func(a, b string) int { return cmp.Or(ranks[a]-ranks[b], strings.Compare(a, b)) })
}
