package migrate

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/diag"
)

// Mode says what [Run] does with a migration. By default it writes one that has no problems.
type Mode struct {
	// Diff prints the changes, and writes nothing.
	Diff bool
	// Partial writes the safe changes in spite of problems.
	Partial bool
}

// Run plans a migration, carries it out and reports on it. It fails if there are problems.
func Run(ctx context.Context, options Options, mode Mode, stdout, stderr io.Writer) error {
	result, err := Plan(ctx, options)
	if err != nil {
		return err
	}
	written := !mode.Diff && (mode.Partial || len(result.Problems) == 0)
	if mode.Diff {
		err = result.Diff(stdout)
	} else if written {
		err = result.Write()
	}
	if err != nil {
		return err
	}
	if written {
		for _, file := range result.Files {
			_, _ = fmt.Fprintln(stdout, file.Name)
		}
	}
	for _, finding := range slices.Concat(result.Notes, result.Problems) {
		_, _ = fmt.Fprintln(stderr, Describe(finding))
	}
	switch left := len(result.Problems); {
	case left > 0 && written:
		return fmt.Errorf("places left to rewrite by hand: %d", left)
	case left > 0:
		return fmt.Errorf("no file was changed; places that cannot be rewritten safely: %d", left)
	case len(result.Files) == 0:
		_, _ = fmt.Fprintln(stderr, "Nothing to migrate: these packages do not use the official Kubernetes bindings.")
	}
	return nil
}

// Describe returns a problem or a note in the form of a compiler's message.
func Describe(f diag.Finding) string {
	if f.Severity == diag.Notice {
		f.Message = "note: " + f.Message
	}
	return f.Brief() + "\n\t" + f.Remedy
}
