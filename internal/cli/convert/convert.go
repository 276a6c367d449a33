// Package convert writes manifests as Go source or as a Terraform configuration, without
// starting Node.js.
package convert

import (
	"errors"
	"fmt"
	"io"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/apprules"
	"github.com/kubesynth/kubesynth/manifest"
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
	External       []apprules.External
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
		if err := options.report(Check(set, options.External), stderr); err != nil {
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

// report prints findings, and returns an error if they stop the conversion.
func (o Options) report(findings []diag.Finding, stderr io.Writer) error {
	for _, finding := range findings {
		_, _ = fmt.Fprintf(stderr, "%s: %s\n", finding.Severity, finding)
	}
	switch {
	case diag.Only(diag.Error, findings) != nil:
		return errors.New("fix the input, or pass --skip-validation to convert it as it is")
	case o.FailOnWarnings && len(findings) > 0:
		return errors.New("there are warnings, and --fail-on-warnings is set")
	}
	return nil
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
