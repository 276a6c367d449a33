package main

import (
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

const officialProgram = `package main

import "github.com/cdktf/cdktf-provider-kubernetes-go/kubernetes/v12/service"

var config = service.ServiceConfig{WaitForLoadBalancer: false}

func main() {}
`

// enterOfficialProgram changes to a new module. It also returns a function that reads its main.go.
func enterOfficialProgram(t *testing.T, source string) (module *testbed.UserModule, read func() string) {
	t.Helper()
	module = testbed.NewUserModule(t)
	module.Write("main.go", source)
	t.Chdir(module.Dir)
	return module, func() string {
		text, err := os.ReadFile("main.go")
		require.NoError(t, err)
		return string(text)
	}
}

// TestMigrateAsTheGuideSays starts from the go.mod of an old program, which the go command fills in.
func TestMigrateAsTheGuideSays(t *testing.T) {
	root := testbed.Root(t)
	module, read := enterOfficialProgram(t, officialProgram)
	module.Write("go.mod", `module example.com/app

go 1.20

require (
	github.com/cdktf/cdktf-provider-kubernetes-go/kubernetes/v12 v12.1.1
	github.com/hashicorp/terraform-cdk-go/cdktf v0.21.0 // the core
)
`)
	module.Write("go.sum", "")
	module.Go("mod", "edit", "-replace", "github.com/kubesynth/kubesynth="+root)

	got := kubesynth("", "migrate", "--diff", "./...")
	require.Equal(t, exitOK, got.code, got.stderr)
	assert.Equal(t, []string{"+++ b/main.go", "+++ b/go.mod", "+++ b/go.sum"}, regexp.MustCompile(`(?m)^\+\+\+ .*`).FindAllString(got.stdout, -1))
	assert.Contains(t, got.stdout, "--- a/main.go\n+++ b/main.go\n")
	assert.Contains(t, got.stdout, "\n+var config = service.ServiceConfig{WaitForLoadBalancer: jsii.Bool(false)}\n")
	assert.Contains(t, got.stdout, "\n-\tgithub.com/cdktf/cdktf-provider-kubernetes-go/kubernetes/v12 v12.1.1\n")
	assert.Contains(t, got.stdout, "\n+\tgithub.com/kubesynth/kubesynth v0.0.0\n")
	assert.Contains(t, got.stdout, "\tgithub.com/hashicorp/terraform-cdk-go/cdktf v0.21.0 // the core\n")
	assert.Contains(t, got.stdout, "\n+\tgithub.com/aws/jsii-runtime-go v1.143.0")
	assert.Contains(t, got.stderr, "go.mod: note: the go line rises past 1.22")
	assert.Contains(t, got.stderr, "main.go:3: note: provider 3 deprecates the type of package service in favour of servicev1")
	assert.Equal(t, officialProgram, read())

	got = kubesynth("", "migrate", "./...")
	require.Equal(t, exitOK, got.code, got.stderr)
	assert.Contains(t, got.stdout, "go.mod\n")
	assert.Contains(t, got.stdout, "main.go\n")
	module.Go("vet", ".")

	got = kubesynth("", "migrate", "./...")
	assert.Equal(t, outcome{exitOK, "", "Nothing to migrate: these packages do not use the official Kubernetes bindings.\n"}, got)
}

func TestMigrateWritesNothingUnlessPartial(t *testing.T) {
	source := officialProgram + "\nvar spec = service.ServiceSpec{Port: \"80\"}\n"
	_, read := enterOfficialProgram(t, source)

	got := kubesynth("", "migrate", ".")
	assert.Equal(t, exitFailure, got.code)
	assert.Contains(t, got.stderr, `main.go:9: "80" has the type`)
	assert.Contains(t, got.stderr, "no file was changed")
	assert.Equal(t, source, read())

	got = kubesynth("", "migrate", "--partial", ".")
	assert.Equal(t, exitFailure, got.code)
	assert.Contains(t, got.stderr, `main.go:12: "80" has the type`)
	assert.Contains(t, got.stderr, "places left to rewrite by hand: 1")
	assert.Contains(t, read(), "jsii.Bool(false)")
}

func TestMigrateNeedsPackages(t *testing.T) {
	got := kubesynth("", "migrate")
	assert.Equal(t, exitUsage, got.code)
	assert.Contains(t, got.stderr, "such as ./...")
}
