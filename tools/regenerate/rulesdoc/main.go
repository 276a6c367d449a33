// Command rulesdoc prints docs/rules.md, the list of every rule, from the rules' declarations.
package main

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/k8s/rules"
)

//go:embed page.md.txt
var frame string

func main() { fmt.Print(page()) }

func page() string {
	everyProvider := rules.Group{Title: "Every provider and module"}
	for _, rule := range check.Builtin {
		everyProvider.Rules = append(everyProvider.Rules, rules.Rule{Name: rule.Name, Summary: rule.Summary, Warning: rule.Warning})
	}
	var tables strings.Builder
	for _, group := range append([]rules.Group{everyProvider}, rules.Groups...) {
		fmt.Fprintf(&tables, "## %s\n\n| Rule | Level | What must hold |\n|---|---|---|\n", group.Title)
		for _, rule := range group.Rules {
			level := "error"
			if rule.Warning {
				level = "warning"
			}
			fmt.Fprintf(&tables, "| `%s` | %s | %s |\n", rule.Name, level, rule.Summary)
		}
		tables.WriteString("\n")
	}
	return strings.Replace(frame, "TABLES\n\n", tables.String(), 1)
}
