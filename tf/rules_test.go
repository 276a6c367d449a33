package tf_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/podspec"
	"github.com/kubesynth/kubesynth/tf"
)

// warnings returns those of a synth that must pass.
func (p *program) warnings() (texts []string) {
	p.t.Helper()
	p.synth()
	summary, err := os.ReadFile(filepath.Join(*p.app.Outdir(), "manifest.json"))
	require.NoError(p.t, err)
	for _, stack := range []string{"main", "other"} {
		annotations, _ := at(parse(p.t, string(summary)), "stacks."+stack+".annotations").([]any)
		for _, annotation := range annotations {
			texts = append(texts, at(annotation, "constructPath").(string)+": "+at(annotation, "message").(string))
		}
	}
	return texts
}

func TestANameThatTurnsNothingOffGetsAWarning(t *testing.T) {
	p := newProgram(t)
	p.addStack("other")
	pod := newPod(p.stack, container("main"))
	tf.DisableRules(p.app, "template-referenc", "name")
	tf.DisableRules(pod, "own", "encodable")
	tf.AddRule(p.stack, "own", func(*podspec.Container, *tf.Report) {})

	warnings := p.warnings()
	require.Len(t, warnings, 2)
	assert.Regexp(t, `^other: \S+rules_test.go:\d+: DisableRules "template-referenc" is not the name of a rule. Did you mean "template-reference"\? .* \[rule-name\]$`, warnings[1])
	assert.Regexp(t, `^main/pod: .*DisableRules "encodable" cannot be turned off`, warnings[0])
}

func TestOwnRulesReportOnPaths(t *testing.T) {
	p := newProgram(t)
	main := container("main")
	main.Port = []*podspec.Port{{ContainerPort: new(80.0)}}
	main.Resources = &podspec.Resources{Requests: &map[string]*string{"cpu": new("1"), "memory": new("${terraform.workspace}")}}
	newPod(p.stack, main)
	paths := []string{"Resources.Limits", `Resources.Limits["cpu"]`, `Resources.Requests["cpu"]`, "Port[0].ContainerPort", "Port[3].Name", "SecurityContext.Capabilities.Drop"}
	tf.AddRule(p.stack, "own", func(_ *podspec.Container, report *tf.Report) {
		for _, path := range append(paths, `Resources.Requests["memory"]`, "Resources.Limit") {
			report.Error(path, "is wrong", "")
		}
	})

	problems := p.problems()
	require.Len(t, problems, len(paths)+1)
	for i, path := range paths {
		assert.Equal(t, "Spec.Container[0]."+path, problems[i].Field)
		assert.Equal(t, "is wrong", problems[i].Message)
	}
	assert.Equal(t, `"1"`, problems[2].Value)
	assert.Contains(t, problems[len(paths)].Message, "the block has no field Resources.Limit")
}
