package synthesis_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/element"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/synthesis"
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

func TestInspect(t *testing.T) {
	member := func(keyword element.Keyword, path string, c *config, overrides ...map[string]any) *synthesis.Member {
		return &synthesis.Member{Element: element.New(keyword, "thing", c), Path: path, Provider: "thing", Overrides: overrides}
	}
	misused := member(element.Resource, "main/misused", &config{Name: new("${var.region}")})
	misused.Root().Attribute("spec").Attribute("ports").Index(new(3.0)).Set(new(80.0))
	var app synthesis.App
	app.Add(inspect.Setting{Scope: "main/off", Disable: []string{"required"}})
	findings := app.Inspect(&synthesis.Stack{
		Path:   "main",
		Render: func() map[string]any { return map[string]any{"variable": map[string]any{"region": nil}} },
		Members: []*synthesis.Member{
			member(element.Provider, "main/first", &config{Name: new("a")}),
			member(element.Provider, "main/twin", &config{Name: new("a")}),
			member(element.Resource, "main/off/nameless", &config{}),
			member(element.Resource, "main/offside", &config{}),
			member(element.Resource, "main/overridden", &config{}, map[string]any{"name": "a"}),
			misused,
		},
	})

	var short []string
	for _, finding := range findings {
		short = append(short, finding.Subject+" "+finding.Rule+" "+finding.Path)
		assert.Contains(t, finding.Position.File, "inspection_test.go")
	}
	require.Equal(t, []string{"main/twin provider-alias Alias", "main/offside required Name", "main/misused misuse Spec.Ports[3]"}, short)
	assert.Equal(t, diag.Only(diag.Error, findings), app.Errors())
}
