package synthesis

import (
	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
)

// Finished is what may be at fault in a stack that cdktf has resolved.
type Finished struct {
	Path   string
	Blocks []*check.Block
	// Suspects are the blocks that may be in a cycle, with their values that refer to others.
	Suspects []*check.Block
	// Declared has every address that an expression may refer to.
	Declared []string
	// IdleAspects are the paths of the constructs around the stack that have an aspect.
	IdleAspects []string
	// EscapesRead names the functions that were given text with an escape.
	EscapesRead []string
}

// CheckFinished returns the findings about a finished stack, and adds them to those of its inspection.
func (a *App) CheckFinished(finished *Finished) (findings []diag.Finding) {
	s := a.stackAt(finished.Path)
	declared, members := map[string]bool{}, map[string]*Member{}
	for _, address := range finished.Declared {
		declared[address] = true
	}
	for _, m := range s.Members {
		members[m.Path] = m
	}
	report := func(path string, finding diag.Finding) {
		if m := members[path]; m != nil && finding.Position.File == "" {
			finding.Position = m.Locate(nil, finding).Position
		}
		finding.Subject = path
		findings = append(findings, a.settings.Apply(path, finding)...)
	}
	for _, block := range finished.Blocks {
		for _, finding := range block.Check(func(address string) bool { return declared[address] }) {
			report(block.Construct, finding)
		}
	}
	for _, cycle := range check.Cycles(finished.Suspects) {
		finding := cycleFinding(cycle, members)
		report(finding.Subject, finding)
	}
	for _, function := range finished.EscapesRead {
		report(s.Path, check.EscapeRead(function))
	}
	for _, path := range finished.IdleAspects {
		scope := "the construct " + path
		if path == "" {
			scope = "the app"
		}
		report(s.Path, check.IdleAspect.Finding("is not visited by an aspect on "+scope+", since cdktf runs only those on a stack or within one",
			"Add the aspect to each stack: cdktf.Aspects_Of(stack).Add(aspect)."))
	}
	s.add(findings)
	return findings
}

// stackAt is Inspected, but keeps a stack that has no element of ours from now on.
func (a *App) stackAt(path string) *Stack {
	s := a.Inspected(path)
	if s.Path == "" {
		s.Path, a.stacks = path, append(a.stacks, s)
	}
	return s
}
