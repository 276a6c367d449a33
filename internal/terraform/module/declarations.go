package module

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/kubesynth/kubesynth/internal/base/graph"
)

// Declarations returns all that [Module.Check] needs of the module, as text for
// [Parse]: the variables, and the locals that their validations read. The
// default of a sensitive variable is left out, and so counts as unknown.
func (m *Module) Declarations() string {
	var text strings.Builder
	argument := func(name, source string) {
		// Parentheses keep the line breaks of an expression that had them around it, and end a heredoc.
		if strings.Contains(source, "\n") && name != "type" {
			source = "(\n" + source + "\n)"
		}
		fmt.Fprintf(&text, "%s = %s\n", name, source)
	}
	var read []string
	for _, v := range m.Variables {
		fmt.Fprintf(&text, "variable \"%s\" {\n", v.Name)
		if v.typeSource != "" {
			argument("type", v.typeSource)
		}
		if !v.Required && !v.Sensitive {
			argument("default", ValueSource(v.Default))
		}
		if v.Sensitive {
			argument("sensitive", "true")
		}
		if !v.Nullable {
			argument("nullable", "false")
		}
		for _, rule := range v.validations {
			text.WriteString("validation {\n")
			argument("condition", rule.condition.source)
			argument("error_message", rule.message.source)
			text.WriteString("}\n")
			read = slices.Concat(read, m.localsIn(rule.condition), m.localsIn(rule.message))
		}
		text.WriteString("}\n")
	}
	if used := graph.Reachable(read, func(name string) []string { return m.localsIn(m.locals[name]) }); len(used) > 0 {
		text.WriteString("locals {\n")
		for _, name := range slices.Sorted(maps.Keys(used)) {
			argument(name, m.locals[name].source)
		}
		text.WriteString("}\n")
	}
	return string(hclwrite.Format([]byte(text.String())))
}

func (m *Module) localsIn(expr expression) []string {
	return slices.DeleteFunc(expr.references("local"), func(name string) bool { return m.locals[name].Expression == nil })
}
