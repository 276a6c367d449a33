package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

const widgetsSchema = `{"format_version": "1.0", "provider_schemas": {"registry.terraform.io/acme/widgets": {"resource_schemas": {
	"widgets_gear": {"block": {"attributes": {"teeth": {"type": "number", "required": true}}}},
	"widgets_axle": {"block": {}}}}}}`

// enterProject moves into a new Go module that holds a schema file, a Terraform module, and the given files.
func enterProject(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	testbed.WriteFile(t, "go.mod", "module example.com/app\n\nrequire github.com/kubesynth/kubesynth v0.1.0\n")
	testbed.WriteFile(t, "schema.json", widgetsSchema)
	testbed.WriteFile(t, "modules/dns-zone/main.tf", `variable "domain" { type = string }`)
	for name, text := range files {
		testbed.WriteFile(t, name, text)
	}
}

func runGenerate(line string) outcome { return kubesynth("", strings.Fields("generate "+line)...) }

func mustGenerate(t *testing.T, line string) {
	t.Helper()
	require.Equal(t, outcome{}, runGenerate(line))
}

// filesUnder returns the content of each file by its slash-separated path.
func filesUnder(t *testing.T, dir string) map[string]string {
	t.Helper()
	root, files := os.DirFS(dir), map[string]string{}
	require.NoError(t, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var text []byte
			text, err = fs.ReadFile(root, name)
			files[name] = string(text)
		}
		return err
	}))
	return files
}

func TestGenerateCheckReportsDriftAndWritesNothing(t *testing.T) {
	const widgets = "provider acme/widgets@1.2.0 --schema schema.json --out gen"
	enterProject(t, map[string]string{"gen/gear/mine.go": "package gear"})
	mustGenerate(t, widgets)
	mustGenerate(t, widgets+" --check")

	require.NoError(t, os.Remove("gen/provider/structs.gen.go"))
	testbed.WriteFile(t, "schema.json", strings.Replace(widgetsSchema, "teeth", "cogs", 1))
	before := filesUnder(t, ".")
	got := runGenerate(widgets + " --only widgets_gear --check")
	assert.Equal(t, exitFailure, got.code)
	assert.Equal(t, `leftover gen/axle/package.gen.go
leftover gen/axle/structs.gen.go
stale    gen/gear/package.gen.go
stale    gen/gear/structs.gen.go
missing  gen/provider/structs.gen.go
`, filepath.ToSlash(got.stdout))
	assert.Equal(t, before, filesUnder(t, "."))
	assert.NotContains(t, got.stderr, "Deleted")

	got = runGenerate(widgets + " --only widgets_gear")
	assert.Equal(t, outcome{exitOK, "", "Deleted 2 generated files that this run does not produce, in " + filepath.Join("gen", "axle") + ".\n"}, got)
	mustGenerate(t, widgets+" --only widgets_gear --check")
	assert.NoDirExists(t, "gen/axle")
	assert.FileExists(t, "gen/gear/mine.go")
}

func TestGenerateRefusesBadInputAndKeepsTheOldOutput(t *testing.T) {
	enterProject(t, map[string]string{
		"cut.json":               widgetsSchema[:100],
		"modules/broken/main.tf": "\nvariable \"x\" {",
		"modules/other/main.tf":  "",
		"mine/package.gen.go":    "package mine",
		"official/jsii/jsii.go":  "package jsii",
	})
	mustGenerate(t, "provider acme/widgets@1.2.0 --schema schema.json --out gen")
	mustGenerate(t, "module ./modules/dns-zone --out zone")
	before, outside := filesUnder(t, "."), t.TempDir()
	t.Setenv("PATH", t.TempDir())
	t.Setenv("TERRAFORM_BINARY_NAME", "")

	for _, test := range []struct {
		line string
		code int
		want string
	}{
		{"", exitFailure, "there is no cdktf.json"},
		{"providers", exitUsage, `unknown command "providers"`},
		{"provider --out gen", exitUsage, "give one provider source"},
		{"provider acme/widgets", exitUsage, "--out is required"},
		{"provider a/b/c/d --out gen", exitUsage, `"a/b/c/d" is not a provider`},
		{"provider acme/widgets --schema schema.json --out gen", exitUsage, "give the exact one"},
		{"provider acme/widgets --only , --out gen", exitUsage, "--only needs at least one type"},
		{"provider acme/widgets@1.2.0 --out gen", exitFailure, "neither terraform nor tofu is on PATH"},
		{"provider acme/widgets@1.2.0 --schema cut.json --out gen", exitFailure, "cut.json is not a whole provider schema"},
		{"provider acme/widgets@1.2.0 --schema none.json --out gen", exitFailure, "none.json"},
		{"provider acme/gadgets@1.2.0 --schema schema.json --out gen", exitFailure, "no schema for acme/gadgets"},
		{"provider acme/widgets@1.2.0 --schema schema.json --out gen --only widgets_gaer", exitFailure, `no type "widgets_gaer"; did you mean "widgets_gear"?`},
		{"provider acme/widgets@1.2.0 --schema schema.json --out gen --only axle", exitFailure, `did you mean "widgets_axle"?`},
		{"provider acme/widgets@1.2.0 --schema schema.json --out official", exitFailure, "holds bindings from 'cdktf get'"},
		{"module ./modules/broken --out zone", exitFailure, "modules/broken/main.tf:2: Unclosed configuration block"},
		{"module ./modules/none --out zone", exitFailure, "reading module ./modules/none"},
		{"module ./modules --out zone", exitFailure, "has no .tf or .tf.json file"},
		{"module ./modules/other --out zone", exitFailure, "it was generated from module ./modules/dns-zone"},
		{"module ./modules/other --out mine", exitFailure, "kubesynth did not generate it"},
		{"module ./modules/other --out schema.json", exitFailure, "schema.json is a file"},
		{"module ./modules/other --out a:b", exitFailure, "could not import a package"},
		{"module ./modules/other --out " + outside, exitFailure, "is not inside a Go module"},
		{"module git::https://me:hunter2@127.0.0.1/a.git --out zone", exitFailure, "holds a credential"},
	} {
		got := runGenerate(test.line)
		assert.Equal(t, test.code, got.code, test.line)
		assert.Contains(t, filepath.ToSlash(got.stderr), test.want, test.line)
		assert.NotContains(t, got.stderr, "hunter2")
	}
	assert.Equal(t, before, filesUnder(t, "."))
}

func TestGenerateModuleIsTheSameFromAnyFolder(t *testing.T) {
	enterProject(t, map[string]string{"infra/stack.go": "package stacks", "infra/tool.go": "//go:build ignore\n\npackage main"})
	testbed.WriteFile(t, "../cdktf.json", "{}") // belongs to some other project
	mustGenerate(t, "module modules/dns-zone/ --out infra")
	source := filesUnder(t, "infra")["package.gen.go"]
	assert.Contains(t, source, "\npackage stacks\n")
	assert.Contains(t, source, "func NewDnsZone(")
	assert.Contains(t, source, `Source: "./modules/dns-zone"`)

	t.Chdir("infra")
	mustGenerate(t, "module ../modules/dns-zone --out . --check")

	mustGenerate(t, "module ../modules/dns-zone --out public-zone --name zone")
	assert.Regexp(t, `(?s)\npackage publiczone\n.*func NewZone\(`, filesUnder(t, "public-zone")["package.gen.go"])
}

func TestGenerateSaysWhenTheRuntimeIsNotRequiredYet(t *testing.T) {
	enterProject(t, map[string]string{"go.mod": "module example.com/app\n"})
	got := runGenerate("module ./modules/dns-zone --out zone")
	assert.Equal(t, exitOK, got.code)
	assert.Contains(t, got.stderr, "go get github.com/kubesynth/kubesynth")
}

func TestGenerateWritesNoModuleOfAProjectUnlessAllSucceed(t *testing.T) {
	for modules, want := range map[string]string{
		`"./modules/dns-zone", "./modules/none"`:                                  "reading module ./modules/none",
		`"./modules/dns-zone", {"name": "DNS zone", "source": "./modules/other"}`: "terraformModules[0] and terraformModules[1] would both go into",
		`{"source": "./modules/dns-zone", "version": "1.0.0"}`:                    "only a registry module has a version",
	} {
		enterProject(t, map[string]string{"cdktf.json": `{"terraformModules": [` + modules + `]}`})
		got := runGenerate("")
		assert.Equal(t, exitFailure, got.code)
		assert.Contains(t, got.stderr, want)
		assert.NoDirExists(t, "generated")
	}
}

func TestTheFleetExampleIsUpToDate(t *testing.T) {
	t.Chdir(testbed.Root(t, "examples", "fleet"))
	mustGenerate(t, "--check")
}
