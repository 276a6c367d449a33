// Package tf holds what a kubesynth program needs beside the generated packages: synthesis with
// typed errors, literal text, expressions and nulls in typed fields, dynamic blocks, and control
// over validation. It knows nothing about Kubernetes, and serves any generated provider or module.
package tf

import (
	"errors"
	"runtime"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/element"
)

// Synth is app.Synth with an error in place of a panic. When validation fails, the error is
// [Problems] from all of the app's stacks, joined with anything else that cdktf found.
func Synth(app cdktf.App) error {
	if err := element.FindNode(); err != nil {
		return err
	}
	if app == nil {
		return errors.New("the app is nil: create it with cdktf.NewApp")
	}
	return element.Synth(app)
}

// Run creates an app, lets declare fill it, and calls [Synth]. It also returns as errors what
// cdktf panics with before a synth: a missing Node.js, or two constructs with one id.
// The config may be nil.
func Run(config *cdktf.AppConfig, declare func(app cdktf.App)) (err error) {
	if err := element.FindNode(); err != nil {
		return err
	}
	defer func() {
		failure := recover()
		reported, isError := failure.(error)
		if _, isBug := failure.(runtime.Error); isError && !isBug {
			err = reported
		} else if failure != nil {
			panic(failure)
		}
	}()
	app := cdktf.NewApp(config)
	declare(app)
	return Synth(app)
}
