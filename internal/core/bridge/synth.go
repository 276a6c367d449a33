package bridge

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/bridge/resolvable"
	"github.com/kubesynth/kubesynth/internal/core/synthesis"
)

// findNode checks for the Node.js that jsii is going to start.
func findNode() error {
	if os.Getenv("JSII_RUNTIME") != "" {
		return nil
	}
	if _, err := exec.LookPath(cmp.Or(os.Getenv("JSII_NODE"), "node")); err != nil {
		return errors.New("cdktf needs Node.js, which was not found: install Node.js 20 or later and put node on your PATH")
	}
	return nil
}

// Declare creates an app and lets declare fill it. It returns what cdktf panics with as an error.
func Declare(config *cdktf.AppConfig, declare func(cdktf.App)) (root cdktf.App, err error) {
	if err := findNode(); err != nil {
		return nil, err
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
	load() // It patches functions that the program may call before it makes one of our constructs.
	if config, err = withOutput(config); err != nil {
		return nil, err
	}
	root = cdktf.NewApp(config)
	Locate(root) // From here on, the app's synth is ours.
	declare(root)
	return root, nil
}

// Locate returns the state of a construct's app, and the construct's path. It panics with a [MistakeError] if there is no construct.
func Locate(construct constructs.IConstruct) (app *synthesis.App, path string) {
	requireScope(construct)
	resolvable.Serially(func() {
		located := fromJSON[struct{ App, Path string }](callUnlocked("locate", construct.Node(), host))
		app, path = host.app(located.App), located.Path
	})
	return app, path
}

// MakeAddressesStable has the model name the resources that are created in a scope from now on.
func MakeAddressesStable(scope constructs.IConstruct) {
	requireScope(scope)
	resolvable.Serially(func() { callUnlocked("makeAddressesStable", scope.Node()) })
}

// Synth synthesizes an app. In place of a panic, it returns the errors that the rules found in
// all its stacks, and whatever else failed.
func Synth(root cdktf.App) ([]diag.Finding, error) {
	if err := findNode(); err != nil {
		return nil, err
	}
	if root == nil {
		return nil, errors.New("the app is nil: create it with cdktf.NewApp")
	}
	app, _ := Locate(root)
	app.Begin()
	err := attempt(root.Synth) // It takes no lock, since an aspect may start goroutines.
	host.discard()             // After a panic in a callback, Node.js has not asked for that.
	problems := app.Errors()
	if err == nil || problems == nil {
		return nil, err
	}
	return problems, withoutProblems(err, problems)
}

// withoutProblems returns what cdktf's report says beyond our problems, such as a missing provider.
func withoutProblems(report error, problems []diag.Finding) error {
	text := report.Error()
	for _, problem := range problems { // Each goes whole, since it may have several lines.
		text = strings.ReplaceAll(text, "] "+problem.String(), "")
	}
	var others []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "[") && strings.Contains(line, "] ") {
			others = append(others, line)
		}
	}
	if others == nil {
		return nil
	}
	return errors.New(strings.Join(others, "\n"))
}
