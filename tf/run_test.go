package tf_test

import (
	"os"
	"os/exec"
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

func TestMainPrintsTheReportAndSetsTheExitCode(t *testing.T) {
	if name, isProgram := os.LookupEnv("CONFIG_MAP_NAME"); isProgram {
		tf.Main(func(app cdktf.App) { newConfigMap((&program{app: app}).addStack("main"), name, nil) })
		return
	}
	for name, code := range map[string]int{"settings": 0, "Settings": 1} {
		temporary, outdir := t.TempDir(), t.TempDir()
		program := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		program.Env = append(os.Environ(), "CONFIG_MAP_NAME="+name, "CDKTF_OUTDIR="+outdir, "TMPDIR="+temporary)
		printed, _ := program.CombinedOutput()

		assert.Equal(t, code, program.ProcessState.ExitCode(), string(printed))
		assert.Equal(t, code == 1, strings.Contains(string(printed), `main/Settings: Metadata.Name "Settings" is not`))
		left, _ := filepath.Glob(filepath.Join(temporary, "jsii*"))
		assert.Empty(t, left, "jsii was not closed")
	}
}
