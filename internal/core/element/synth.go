package element

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/base/diag"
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
	root = cdktf.NewApp(config)
	declare(root)
	return root, nil
}

// Synth synthesizes an app, and returns the problems of all its stacks in place of a panic.
func Synth(root cdktf.App) ([]diag.Finding, error) {
	if err := findNode(); err != nil {
		return nil, err
	}
	if root == nil {
		return nil, errors.New("the app is nil: create it with cdktf.NewApp")
	}
	a := appOf(root.Node())
	for _, s := range a.stacks {
		s.errors, s.validated = nil, false
	}
	a.supervised = true
	err := attempt(root.Synth)
	a.supervised = false
	if err == nil {
		return nil, nil
	}
	_ = a.completeFiles() // Those of the stacks before the failure, which is the error to report.
	var problems []diag.Finding
	for _, s := range a.stacks {
		s.endPreparation()
		problems = append(problems, s.errors...)
	}
	if problems == nil {
		return nil, err
	}
	others := withoutProblems(err, problems)
	// cdktf stops at the first stack that fails. This runs the aspects and validation of the rest.
	for _, s := range a.stacks {
		if !s.validated {
			_ = attempt(func() { cdktf.Testing_Synth(s.construct, new(true)) })
			problems = append(problems, s.errors...)
		}
	}
	return problems, others
}

// withoutProblems returns what cdktf's report says beyond our problems, such as a missing provider.
func withoutProblems(report error, problems []diag.Finding) error {
	ours := map[string]bool{}
	for _, problem := range problems {
		ours[problem.String()] = true
	}
	var others []string
	for line := range strings.Lines(report.Error()) {
		line = strings.TrimSpace(line)
		if _, message, found := strings.Cut(line, "] "); found && line[0] == '[' && !ours[message] {
			others = append(others, line)
		}
	}
	if others == nil {
		return nil
	}
	return errors.New(strings.Join(others, "\n"))
}
