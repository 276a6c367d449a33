package tf_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/terraform/project"
	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/kubernetes/configmapv1"
	"github.com/kubesynth/kubesynth/kubernetes/provider"
	"github.com/kubesynth/kubesynth/policy"
	"github.com/kubesynth/kubesynth/tf"
)

// filesIn returns the content of each file below a folder.
func filesIn(t *testing.T, dir string) map[string]string {
	contents, tree := map[string]string{}, os.DirFS(dir)
	require.NoError(t, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(tree, name)
		contents[name] = string(content)
		return err
	}))
	return contents
}

// refusal is a validation that fails.
type refusal struct{ message string }

func (r *refusal) Validate() *[]*string { return tf.List(r.message) }

// twoStacks declares an app in which every file depends on the version, an asset too.
type twoStacks struct {
	*program
	settings *configmapv1.ConfigMapV1
	second   cdktf.TerraformStack
}

func newTwoStacks(t *testing.T, config cdktf.AppConfig, version string) twoStacks {
	p := &program{t: t, app: cdktf.NewApp(&config)}
	p.stack = p.addStack("main")
	source := filepath.Join(t.TempDir(), "script")
	testbed.WriteFile(t, source, version)
	cdktf.NewTerraformAsset(p.stack, new("asset"), &cdktf.TerraformAssetConfig{Path: &source})
	app := twoStacks{p, newConfigMap(p.stack, "settings", tf.Map(map[string]string{"version": version})), p.addStack("second")}
	newConfigMap(app.second, "more-"+version, nil)
	return app
}

func TestAFailedSynthChangesNoFile(t *testing.T) {
	t.Setenv("CDKTF_CONTINUE_SYNTH_ON_ERROR_ANNOTATIONS", "true")
	for want, spoil := range map[string]func(twoStacks){
		"[no-settings]": func(a twoStacks) {
			policy.AddRule(a.app, "no-settings", func(objects []*policy.Object, report *policy.Report) {
				report.Error(objects[0].Get("metadata.name"), "is forbidden", "")
			})
		},
		`main/settings: Metadata.Name "Late"`: func(a twoStacks) {
			cdktf.Aspects_Of(a.second).Add(&aspect{func(constructs.IConstruct) { a.settings.Metadata().SetName(new("Late")) }})
		},
		"[main/settings] annotated late": func(a twoStacks) {
			cdktf.Aspects_Of(a.second).Add(&aspect{func(constructs.IConstruct) { cdktf.Annotations_Of(a.settings).AddError(new("annotated late")) }})
		},
		"[second] of a stack": func(a twoStacks) { a.second.Node().AddValidation(&refusal{"of a stack"}) },
		"of the app":          func(a twoStacks) { a.app.Node().AddValidation(&refusal{"of the app"}) },
		"[template-function]": func(a twoStacks) { cdktf.NewTerraformLocal(a.second, new("l"), "${nosuch(1)}") },
	} {
		config := cdktf.AppConfig{Outdir: new(t.TempDir())}
		newTwoStacks(t, config, "old").app.Synth()
		before := filesIn(t, *config.Outdir)

		for _, config.HclOutput = range []*bool{nil, new(true)} {
			a := newTwoStacks(t, config, "new")
			spoil(a)
			assert.ErrorContains(t, tf.Synth(a.app), want)
			assert.Panics(t, a.app.Synth)
			assert.Equal(t, before, filesIn(t, *config.Outdir), want)
			assert.ErrorContains(t, project.CheckFinished(*config.Outdir), "failed or is still running")
		}
	}
}

func TestAFailedMoveTakesBackTheOthers(t *testing.T) {
	config := cdktf.AppConfig{Outdir: new(t.TempDir())}
	newTwoStacks(t, config, "old").app.Synth()
	before := filesIn(t, *config.Outdir)

	staging, err := project.Stage(*config.Outdir)
	require.NoError(t, err)
	// It has no manifest, which is moved last.
	for _, name := range []string{"stacks/main/cdk.tf", "stacks/main/assets/asset/hash/script", "stacks/second/cdk.tf.json", "stacks/third/cdk.tf.json"} {
		testbed.WriteFile(t, filepath.Join(staging.Dir, name), "new")
	}
	assert.ErrorContains(t, staging.Publish(), "which stays as it was")
	assert.Equal(t, before, filesIn(t, *config.Outdir))
}

func TestASynthReplacesItsOwnFilesAndNoOthers(t *testing.T) {
	config := cdktf.AppConfig{Outdir: new(t.TempDir()), HclOutput: new(true)}
	newTwoStacks(t, config, "old").app.Synth()
	for _, name := range []string{"stacks/main/own.tf", "stacks/main/.terraform.lock.hcl", "stacks/main/assets/own"} {
		testbed.WriteFile(t, filepath.Join(*config.Outdir, name), "own")
	}
	testbed.WriteFile(t, filepath.Join(*config.Outdir, ".unfinished/killed/stacks/main/cdk.tf.json"), "{")

	config.HclOutput = nil
	a := newTwoStacks(t, config, "new")
	a.app.Synth()
	assert.Equal(t, []string{
		"manifest.json", "rules.json", "stacks/main/.terraform.lock.hcl", "stacks/main/" + *a.stack.Node().FindChild(new("asset")).(cdktf.TerraformAsset).Path(), "stacks/main/assets/own",
		"stacks/main/cdk.tf.json", "stacks/main/main.tfstate", "stacks/main/main.tfstate.backup", "stacks/main/own.tf",
		"stacks/second/cdk.tf.json", "stacks/second/second.tfstate", "stacks/second/second.tfstate.backup",
	}, slices.Sorted(maps.Keys(filesIn(t, *config.Outdir))))
	assert.NoError(t, project.CheckFinished(*config.Outdir))
}

func TestAProgramThatFailsBeforeItsSynthMarksTheOutput(t *testing.T) {
	config := &cdktf.AppConfig{Outdir: new(t.TempDir())}
	require.Error(t, tf.Run(config, func(cdktf.App) { newConfigMap(nil, "orphan", nil) }))
	assert.Error(t, project.CheckFinished(*config.Outdir))
}

func TestATestLeavesNoStateAmongItsSources(t *testing.T) {
	require.NoError(t, tf.Run(&cdktf.AppConfig{Outdir: new(t.TempDir())}, func(app cdktf.App) {
		provider.NewKubernetesProvider(cdktf.NewTerraformStack(app, new("main")), new("kubernetes"), nil)
	}))
	left, _ := filepath.Glob("*.tfstate*")
	assert.Empty(t, left)
}
