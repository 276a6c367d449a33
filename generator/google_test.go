package generator_test

import (
	"flag"
	"path"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubesynth/kubesynth/generator"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

var allOfGoogle = flag.Bool("all-of-google", false, "vet every package of hashicorp/google, which takes minutes")

func TestAllOfGoogle(t *testing.T) {
	if !*allOfGoogle {
		t.Skip("run it with `make vet-google`")
	}
	app, schema := testbed.NewUserModule(t), testbed.Schema(t, testbed.Google)
	files := addProvider(t, app, "google", schema, generator.ProviderOptions{Source: testbed.Google.Source(), Version: testbed.Google.Version})

	packages := map[string]bool{}
	for name := range files {
		packages[path.Dir(name)] = true
	}
	const providerAndFunctions = 2
	assert.Len(t, packages, len(schema.ResourceSchemas)+len(schema.DataSourceSchemas)+len(schema.EphemeralResourceSchemas)+providerAndFunctions)
	app.Go("vet", "./...")
	t.Logf("vetted %d packages, of which %d are resources", len(packages), len(schema.ResourceSchemas))
}

// testGoogleSample only validates, which never configures the provider.
func testGoogleSample(t *testing.T, app userApp) {
	assert.Empty(t, initialized(t, app.synth(t, "google", asJSON)).Diagnostics())
}
