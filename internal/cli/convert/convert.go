// Package convert writes manifests as Go source or as a Terraform configuration, without
// starting Node.js.
package convert

import (
	"errors"
	"fmt"
	"io"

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
}

// Run converts files and folders, among which "-" stands for stdin. After an error it has printed nothing.
func Run(paths []string, options Options, stdin io.Reader, stdout, stderr io.Writer) error {
	sources := make([]manifest.Source, len(paths))
	for i, path := range paths {
		sources[i] = manifest.Files(path)
		if path == "-" {
			sources[i] = manifest.Reader("stdin", stdin)
		}
	}
	set, err := manifest.Load(options.Options, sources...)
	if err != nil {
		return err
	}
	if !options.SkipValidation {
		if err := Validate(set); err != nil {
			return errors.Join(err, errors.New("fix the input, or pass --skip-validation to convert it as it is"))
		}
	}
	output, err := options.render(set)
	if err != nil {
		return err
	}
	for _, notice := range set.Notices {
		_, _ = fmt.Fprintln(stderr, "notice:", notice)
	}
	_, err = stdout.Write(output)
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

// Validate returns every problem that would stop a synth, each with the place of its object.
func Validate(set *manifest.Set) error {
	var faults []error
	for _, o := range set.Objects {
		problems, _ := errors.AsType[tf.Problems](o.Config.Validate())
		for _, problem := range problems {
			faults = append(faults, &manifest.Error{Place: o.Place, Object: o.String(), Message: problem.Error()})
		}
	}
	return errors.Join(faults...)
}
