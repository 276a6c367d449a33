package bridge

import (
	"github.com/aws/constructs-go/constructs/v10"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/caller"
	"github.com/kubesynth/kubesynth/internal/core/check"
)

// MistakeError ends a program's declarations, where there is no app to hold the problem until synth.
type MistakeError []diag.Finding

func (m MistakeError) Error() string { return m[0].String() }

func requireScope(scope constructs.IConstruct) {
	if isNil(scope) {
		finding := check.Misuse.About("scope", "is nil", "Pass the app, a stack or a construct, and create that first.")
		finding.Position = caller.Position()
		panic(MistakeError{finding})
	}
}
