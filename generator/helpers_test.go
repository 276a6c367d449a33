package generator_test

import (
	"path"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/generator"
	"github.com/kubesynth/kubesynth/internal/testbed"
)

// addProvider generates a provider into a folder of a user's module.
func addProvider(t *testing.T, app *testbed.UserModule, folder string, schema *tfjson.ProviderSchema, options generator.ProviderOptions) generator.Files {
	t.Helper()
	options.ImportPath = path.Join(testbed.UserModulePath, folder)
	files, err := generator.Provider(schema, options)
	require.NoError(t, err)
	addFiles(app, folder, files)
	return files
}

func addFiles(app *testbed.UserModule, folder string, files generator.Files) {
	for name, source := range files {
		app.Write(path.Join(folder, name), string(source))
	}
}
