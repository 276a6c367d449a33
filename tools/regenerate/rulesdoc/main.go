// Command rulesdoc prints docs/rules.md, the list of every rule, from the rules' declarations.
package main

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/inspect"
	_ "github.com/kubesynth/kubesynth/internal/k8s/plugin" // It registers itself.
)

//go:embed page.md.txt
var frame string

func main() { fmt.Print(page()) }

func page() string {
	var tables strings.Builder
	for _, group := range inspect.Sections() {
		fmt.Fprintf(&tables, "## %s\n\n| Rule | Level | What must hold |\n|---|---|---|\n", group.Title)
		for _, rule := range group.Rules {
			fmt.Fprintf(&tables, "| `%s` | %s | %s |\n", rule.Name, rule.Severity, rule.Summary)
		}
		tables.WriteString("\n")
	}
	return strings.Replace(frame, "TABLES\n\n", tables.String(), 1)
}
