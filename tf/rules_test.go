package tf_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	"github.com/kubesynth/kubesynth/kubernetes/meta"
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
	paths := []string{"Port[0].ContainerPort", "Port[3].Name", "Resources.Limits", `Resources.Limits["cpu"]`, `Resources.Requests["cpu"]`, "SecurityContext.Capabilities.Drop"}
	tf.AddRule(p.stack, "own", func(_ *podspec.Container, report *tf.Report) {
		for _, path := range append(paths, `Resources.Requests["memory"]`, "Resources.Limit") {
			report.Error(path, "is wrong", "")
		}
	})

	problems := p.problems()
	require.Len(t, problems, len(paths)+1)
	for i, path := range paths {
		assert.Equal(t, "Spec.Container[0]."+path, problems[i+1].Field)
		assert.Equal(t, "is wrong", problems[i+1].Message)
	}
	assert.Equal(t, `"1"`, problems[5].Value)
	assert.Contains(t, problems[0].Message, "the block has no field Resources.Limit")
}

func TestEveryRuleCanBeNamedInAProgramThatDoesNotRunIt(t *testing.T) {
	p := newProgram(t)
	newConfigMap(p.stack, "settings", nil)
	tf.DisableRules(p.app, "data-loss", "custom-cel", "unstable-chart")
	assert.Empty(t, p.warnings())
}

func TestRulesReadWhatALocalHolds(t *testing.T) {
	for name, wantProblem := range map[string]bool{"Bad_Name": true, "good-name": false, "${terraform.workspace}": false} {
		p := newProgram(t)
		inner := cdktf.NewTerraformLocal(p.stack, new("inner"), name)
		outer := cdktf.NewTerraformLocal(p.stack, new("outer"), inner.AsString())
		configmapv1.NewConfigMapV1(p.stack, new("settings"), &configmapv1.ConfigMapV1Config{Metadata: &meta.Metadata{Name: outer.AsString()}})
		if !wantProblem {
			p.synth()
			assert.Contains(t, p.file("main"), `"name": "${local.outer}"`)
		} else if problems := p.problems(); assert.Len(t, problems, 1) {
			assert.Equal(t, []string{"name", `"Bad_Name"`}, []string{problems[0].Rule, problems[0].Value})
		}
	}
}
