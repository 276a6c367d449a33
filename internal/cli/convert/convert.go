// Package convert writes manifests as Go source or as a Terraform configuration, without
// starting Node.js.
package convert

import (
	"errors"
	"fmt"
	"io"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/tf"
)

// Formats are the values of [Options.Format].
var Formats = []string{"go", "json", "hcl"}

// Options say how to load the input, and what to make of it.
type Options struct {
	manifest.Options
	Format string
	// Package is the name of the Go package.
	Package        string
	SkipValidation bool
	FailOnWarnings bool
	Check          manifest.CheckOptions
	// CRDPaths are files and folders for [manifest.Options.CRDs].
	CRDPaths []string
}

// Run converts files and folders, among which "-" stands for stdin. After an error it has
// written nothing to stdout.
func Run(paths []string, options Options, stdin io.Reader, stdout, stderr io.Writer) error {
	if len(options.CRDPaths) > 0 {
		options.CRDs = sourceOf(options.CRDPaths, stdin)
	}
	set, err := manifest.Load(options.Options, sourceOf(paths, stdin))
	if err != nil {
		return err
	}
	if !options.SkipValidation {
		if err := options.report(set.Check(options.Check), stderr); err != nil {
			return err
		}
	}
	output, err := options.render(set)
	if err != nil {
		return err
	}
	set.PrintNotices(stderr)
	_, err = stdout.Write(output)
	return err
}

// report prints problems, and returns an error if they stop the conversion.
func (o Options) report(problems tf.Problems, stderr io.Writer) (err error) {
	if o.FailOnWarnings && len(problems) > 0 {
		err = errors.New("there are warnings, and --fail-on-warnings is set")
	}
	for _, problem := range problems {
		severity := diag.Warning
		if !problem.Warning {
			severity, err = diag.Error, errors.New("fix the input, or pass --skip-validation to convert it as it is")
		}
		_, _ = fmt.Fprintf(stderr, "%s: %v\n", severity, problem)
	}
	return err
}

func (o Options) render(set *manifest.Set) ([]byte, error) {
	switch o.Format {
	case "json":
		return JSON(set)
	case "hcl":
		return HCL(set), nil
	default:
		return Go(set, o.Package)
	}
}
