package bridge

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

// loadOn loads the module in a Node.js that takes a folder for cdktf.
func loadOn(t *testing.T, core string) (string, error) {
	packages := t.TempDir()
	require.NoError(t, os.Symlink(core, filepath.Join(packages, "cdktf")))
	node := exec.Command(testbed.Tool(t, "node"), "-e", `require("./module")`)
	node.Env = append(os.Environ(), "NODE_PATH="+packages)
	printed, err := node.CombinedOutput()
	return string(printed), err
}

func TestAnUntestedVersionOfCdktfIsRefused(t *testing.T) {
	core := t.TempDir()
	testbed.WriteFile(t, filepath.Join(core, "package.json"), `{"name": "cdktf", "version": "0.22.0"}`)
	printed, err := loadOn(t, core)
	require.Error(t, err)
	assert.Contains(t, printed, "kubesynth patches cdktf 0.21, and has not been tested with cdktf 0.22.0.")
}

func TestTheModuleLoadsOnTheCoreOfCDKTerrain(t *testing.T) {
	cli, err := filepath.EvalSymlinks(testbed.Tool(t, "cdktn"))
	require.NoError(t, err)
	packages, _, _ := strings.Cut(cli, "cdktn-cli")
	printed, err := loadOn(t, filepath.Join(packages, "cdktn"))
	assert.NoError(t, err, printed)
}

func TestOnlyThePatchesReachIntoCdktf(t *testing.T) {
	files, err := fs.Glob(module, "module/*.js")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		source, err := module.ReadFile(file)
		require.NoError(t, err)
		assert.NotRegexp(t, `require\("(cdktf|constructs|\./patches)/|prototype\S* = |defineProperty|\._[a-z]`, string(source), file)
	}
}
