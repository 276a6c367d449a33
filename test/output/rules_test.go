package output

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

// testRules runs the program of testdata/rules.
func testRules(t *testing.T, p project) {
	require.NoError(t, os.Remove(p.path("app")))
	require.NoError(t, os.Symlink(p.withRules, p.path("app")))
	p.app = p.withRules
	check := func(env []string, flags ...string) (output string, passed bool) {
		text, err := p.command(p.kubesynth, env, append([]string{"check"}, flags...)...).CombinedOutput()
		return string(text), err == nil
	}
	p.synth()

	output, passed := check(nil, "--var", "tag=latest", "--var", "team=nobody")
	assert.False(t, passed)
	assert.Regexp(t, `\[pinned-image\]\n.*Image "nginx:latest" is not pinned.\n.*\n.*rules/main.go:\d+`, output)
	assert.Regexp(t, `\[named-team\]\n.*"nobody" is not a team`, output)
	output, passed = check(nil, "--var", "tag=latest", "--allow", "pinned-image")
	assert.True(t, passed, output)
	output, passed = check(nil)
	assert.True(t, passed, output)

	require.NoError(t, p.deploy(nil))
	for _, c := range []struct {
		env            []string
		warned, passes bool
	}{{nil, true, true}, {[]string{"STRICT=1"}, true, false}, {[]string{"STRICT=1", "DISABLE=replacement"}, false, true}} {
		p.synth(c.env...)
		output, passed = check(c.env, "--var", "settings=second")
		assert.Equal(t, c.passes, passed, "%v: %s", c.env, output)
		assert.Equal(t, c.warned, strings.Contains(output, "[replacement]"), "%v: %s", c.env, output)
	}

	testbed.WriteFile(t, p.path("cdktf.json"), `{"language": "go", "app": "exit 3"}`)
	output, passed = check(nil)
	assert.False(t, passed)
	assert.Contains(t, output, "[own-rules]")
}
