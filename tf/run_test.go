package tf_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/tf"
)

func TestRunPrintsWarningsUnlessTheCLIWill(t *testing.T) {
	printed := func() string {
		file, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
		require.NoError(t, err)
		defer func(original *os.File) { os.Stderr = original }(os.Stderr)
		os.Stderr = file
		require.NoError(t, tf.Run(&cdktf.AppConfig{Outdir: new(t.TempDir())}, func(app cdktf.App) {
			cdktf.Annotations_Of(cdktf.NewTerraformStack(app, new("main"))).AddWarning(new("is empty"))
		}))
		require.NoError(t, file.Close())
		text, err := os.ReadFile(file.Name())
		require.NoError(t, err)
		return string(text)
	}
	assert.Equal(t, "warning: main: is empty\n", printed())
	t.Setenv("CDKTF_CONTINUE_SYNTH_ON_ERROR_ANNOTATIONS", "true")
	assert.Empty(t, printed())
}

func TestSynthLeavesOneFormat(t *testing.T) {
	p := newProgram(t)
	jsonFile := p.path("main")
	hclFile, ownFile := strings.TrimSuffix(jsonFile, ".json"), filepath.Join(filepath.Dir(jsonFile), "own.tf")
	testbed.WriteFile(t, hclFile, "")
	testbed.WriteFile(t, ownFile, "")
	p.synth()
	assert.NoFileExists(t, hclFile)

	require.NoError(t, tf.Run(&cdktf.AppConfig{Outdir: p.app.Outdir(), HclOutput: new(true)}, func(app cdktf.App) {
		cdktf.NewTerraformStack(app, new("main"))
	}))
	assert.NoFileExists(t, jsonFile)
	assert.FileExists(t, hclFile)
	assert.FileExists(t, ownFile)
}
