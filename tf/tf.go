// Package tf holds what a kubesynth program needs beside the generated packages: synthesis with
// typed errors, literal text, expressions and nulls in typed fields, dynamic blocks, and control
// over validation. It knows nothing about Kubernetes, and serves any generated provider or module.
package tf

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/bridge"
	"github.com/kubesynth/kubesynth/internal/terraform/project"
)

// Synth is app.Synth with an error in place of a panic. When validation fails, the error is
// [Problems] from all of the app's stacks, joined with anything else that cdktf found.
// A synth that fails changes no file.
func Synth(app cdktf.App) error {
	_, err := synth(app)
	return err
}

// Main is the whole of a program's main function. It calls [Run], stops Node.js, and on an error
// prints the report and exits with the code 1.
func Main(declare func(app cdktf.App)) {
	err := func() error {
		defer jsii.Close()
		return Run(nil, declare)
	}()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// Run creates an app, lets declare fill it, and calls [Synth].
// It also returns as errors what cdktf panics with before a synth: a missing Node.js, or two
// constructs with one id. It prints warnings on standard error, unless the cdktf CLI will.
// The config may be nil. Calls from several goroutines take turns, so declare must not call Run.
func Run(config *cdktf.AppConfig, declare func(app cdktf.App)) error {
	bridge.Program.Lock()
	defer bridge.Program.Unlock()
	app, err := bridge.Declare(config, declare)
	if mistake, ok := errors.AsType[bridge.MistakeError](err); ok {
		return Problems(diag.Flatten[Problem](mistake))
	} else if err != nil {
		return err
	}
	warnings, err := synth(app)
	if _, cliReports := os.LookupEnv("CDKTF_CONTINUE_SYNTH_ON_ERROR_ANNOTATIONS"); !cliReports {
		for _, warning := range warnings {
			fmt.Fprintln(os.Stderr, "warning:", warning)
		}
	}
	return err
}

func synth(app cdktf.App) (warnings []string, err error) {
	findings, err := bridge.Synth(app)
	switch problems := Problems(diag.Flatten[Problem](findings)); {
	case findings != nil && err != nil:
		return nil, errors.Join(problems, err)
	case findings != nil:
		return nil, problems
	case err != nil:
		return nil, err
	}
	stacks, err := project.Stacks(*app.Outdir())
	if errors.Is(err, fs.ErrNotExist) { // The folder is relative, and the program has left Node's directory.
		return nil, nil
	}
	for _, id := range slices.Sorted(maps.Keys(stacks)) {
		warnings = append(warnings, stacks[id].Warnings()...)
	}
	return warnings, err
}
