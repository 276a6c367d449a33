package tftest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
	"github.com/kubesynth/kubesynth/tftest"
)

func output(scope constructs.Construct, name string, value any) {
	cdktf.NewTerraformOutput(scope, &name, &cdktf.TerraformOutputConfig{Value: value})
}

func twoStacks(app cdktf.App) {
	base := cdktf.NewTerraformStack(app, new("base"))
	region := cdktf.NewTerraformLocal(base, new("region"), "north")
	output(cdktf.NewTerraformStack(app, new("web")), "region", region.AsString())
}

func greeting(text string) func(cdktf.App) {
	return func(app cdktf.App) { output(cdktf.NewTerraformStack(app, new("hello")), "greeting", text) }
}

func TestCrossStackReferencesArePrepared(t *testing.T) {
	app := tftest.SynthApp(t, twoStacks)
	app.Stack(t, "base").HasOutput(t, "cross-stack-output-localregion", "${local.region}")
	web := app.Stack(t, "web")
	web.HasCount(t, "data.terraform_remote_state", 1)
	assert.Contains(t, web.Value(t, "output.region.value"), "data.terraform_remote_state.")

	assert.Equal(t, `the app has no stack "db". It has: base, web`, stop(t, func(t testing.TB) { app.Stack(t, "db") }))
	assert.Equal(t, "Synth needs an app with one stack, but this has 2: base, web. Use SynthApp for several",
		stop(t, func(t testing.TB) { tftest.Synth(t, twoStacks) }))
}

type warner struct{}

func (*warner) Visit(node constructs.IConstruct) {
	if *node.Node().Id() == "greeting" {
		cdktf.Annotations_Of(node).AddWarning(new("too informal"))
	}
}

func TestWarningsOfAspects(t *testing.T) {
	quiet := tftest.Synth(t, greeting("hi"))
	assert.True(t, quiet.HasNoWarnings(t))
	assert.Equal(t, `no warning contains "informal". The stack has 0`,
		failure(t, func(t testing.TB) bool { return quiet.HasWarning(t, "informal") }))

	warned := tftest.Synth(t, func(app cdktf.App) {
		greeting("hi")(app)
		cdktf.Aspects_Of(app.Node().FindChild(new("hello"))).Add(&warner{})
	})
	assert.True(t, warned.HasWarning(t, "informal"))
	assert.Equal(t, "the stack should have no warnings, but has 1:\n  hello/greeting: too informal", failure(t, warned.HasNoWarnings))
}

func TestFailedDeclarationReleasesTheLock(t *testing.T) {
	assert.Contains(t, stop(t, func(t testing.TB) {
		tftest.Synth(t, func(app cdktf.App) { greeting("a")(app); greeting("b")(app) })
	}), "There is already a Construct with name 'hello'")
	assert.Equal(t, "gave up", stop(t, func(t testing.TB) { tftest.Synth(t, func(cdktf.App) { t.Fatalf("gave up") }) }))
	assert.Panics(t, func() { tftest.Synth(t, func(cdktf.App) { panic("bug") }) })

	tftest.Synth(t, greeting("again")).HasOutput(t, "greeting", "again")
}

func TestContextComesFromCdktfJSON(t *testing.T) {
	tftest.Synth(t, greeting("starts Node.js in this package's folder"))
	project := t.TempDir()
	testbed.WriteFile(t, filepath.Join(project, "cdktf.json"), "\ufeff{\r\n\"context\": {\"stage\": \"prod\"}}\r\n")
	testbed.WriteFile(t, filepath.Join(project, "inner", "doc.go"), "package inner\n")
	t.Chdir(filepath.Join(project, "inner"))

	tftest.Synth(t, func(app cdktf.App) {
		greeting(fmt.Sprint(app.Node().TryGetContext(new("stage"))))(app)
	}).HasOutput(t, "greeting", "prod")
	assert.NoDirExists(t, filepath.Join(project, "cdktf.out"))

	testbed.WriteFile(t, filepath.Join(project, "cdktf.json"), "{\n,")
	assert.Contains(t, stop(t, func(t testing.TB) { tftest.Synth(t, greeting("hi")) }), "cdktf.json:2: invalid JSON")
}

func TestGolden(t *testing.T) {
	file := filepath.Join(t.TempDir(), "testdata", "hello.json")
	stack := tftest.Synth(t, greeting("<hi>"))
	matches := func(t testing.TB) bool { return stack.MatchesGolden(t, file) }

	t.Setenv("TFTEST_UPDATE", "")
	assert.Contains(t, failure(t, matches), "does not exist. Run the test with TFTEST_UPDATE=1")
	t.Setenv("TFTEST_UPDATE", "1")
	assert.True(t, matches(t))
	t.Setenv("TFTEST_UPDATE", "0")
	assert.True(t, matches(t))

	written, err := os.ReadFile(file)
	require.NoError(t, err)
	testbed.WriteFile(t, file, "\ufeff"+strings.ReplaceAll(string(written), "\n", "\r\n"))
	assert.True(t, matches(t), "a BOM and CRLF make no difference")

	stack = tftest.Synth(t, greeting("bye"))
	assert.Contains(t, failure(t, matches), "\n-      \"value\": \"<hi>\"\n+      \"value\": \"bye\"\n")
}

func TestJSONHoldsNothingOfThisMachine(t *testing.T) {
	text := tftest.SynthApp(t, twoStacks).Stack(t, "web").JSON()
	assert.NotContains(t, text, "/")
	assert.Contains(t, text, `"path": "terraform.web.tfstate"`)
	assert.Contains(t, text, `"path": "terraform.base.tfstate"`)
}
