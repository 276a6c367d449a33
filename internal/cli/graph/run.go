package graph

import (
	"fmt"
	"io"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/load/stacks"
)

// Formats are what [Run] can write.
var Formats = []string{"mermaid", "dot"}

// Run writes the graph of a source to stdout, and to stderr what it cannot show.
func Run(source stacks.Source, format string, stdout, stderr io.Writer) error {
	app, err := stacks.Load(source)
	if err != nil {
		return err
	}
	if len(app.Modules) > 0 {
		_, _ = fmt.Fprintf(stderr, "notice: %s: the objects of modules are left out; pass --plan FILE to have them\n", visible(strings.Join(app.Modules, ", ")))
	}
	g := New(app.Resources, app.Settings)
	if len(g.boxes) == 0 {
		_, _ = fmt.Fprintln(stderr, "notice: there is no Kubernetes object to show")
	}
	write := g.Mermaid
	if format == "dot" {
		write = g.DOT
	}
	_, err = stdout.Write(write())
	return err
}
