package parity

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

// The official bindings mean to refuse this at synth, as "a complex element used as configuration".
func TestTheCompilerRefusesAnElementReferenceAsConfiguration(t *testing.T) {
	t.Parallel()
	module := testbed.NewUserModule(t)
	build := func(element string) error {
		module.Write("copy.go", fmt.Sprintf(`package app

import "github.com/kubesynth/kubesynth/clusterrole"

func copyRule(from, to *clusterrole.ClusterRole) {
	to.PutRule([]*clusterrole.ClusterRoleRule{%s})
}
`, element))
		_, err := testbed.Try(module.Command("build", "."))
		return err
	}
	assert.ErrorContains(t, build("from.Rule().Get(new(0.0))"), "cannot use from.Rule().Get(")
	assert.NoError(t, build("from.Rule().Get(new(0.0)).InternalValue()"))
}
