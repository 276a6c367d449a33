package element_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/internal/core/element"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// TestMain keeps Node.js from starting, which this package must not need.
func TestMain(m *testing.M) {
	_ = os.Setenv("JSII_NODE", os.DevNull)
	m.Run()
}

type (
	config struct {
		Name  *string `tf:"name,required"`
		Alias *string `tf:"alias"`
		Spec  *spec   `tf:"spec,block"`
	}
	spec struct {
		Ports *[]*float64 `tf:"ports"`
		Owner *string     `tf:"owner"`
	}
)

func TestSettersChangeTheCopy(t *testing.T) {
	given := &config{Name: new("a")}
	e := element.New(element.Resource, "thing", given)
	owner := e.Root().Attribute("spec").Only().Attribute("owner")
	owner.Set(new("b"))
	assert.Equal(t, map[string]any{"name": "a", "spec": map[string]any{"owner": "b"}}, e.Body(tree.Encoding{}))
	assert.Nil(t, given.Spec)

	owner.Set(nil)
	assert.Equal(t, map[string]any{"name": "a"}, e.Body(tree.Encoding{}), "a block that a setter made goes with its last field")
}

func TestAddresses(t *testing.T) {
	ports := element.New(element.Resource, "thing", &config{}).Root().Attribute("spec").Only().Attribute("ports")
	before, path, after := ports.ToList().Index(new(1.0)).Address()
	assert.Equal(t, []string{"tolist(", "spec[0].ports", ").1"}, []string{before, path, after})
}
