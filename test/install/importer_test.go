package install

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

func TestTheBenchmarksProgramCompilesUnchanged(t *testing.T) {
	program := readFile(t, testbed.Shared(t, "bench-program.go.txt"))
	user := testbed.NewUserModule(t)
	user.Write("main.go", program)
	user.Go("build", "-o", "program")
	assert.FileExists(t, filepath.Join(user.Dir, "program"))
}

func TestResourcePackagesCompileNothingHeavy(t *testing.T) {
	list := exec.Command("go", "list", "-deps", "./cronjobv1", "./clusterrole", "./podspec", "./volume", "./kubernetes/...", "./tf")
	list.Dir = testbed.Root(t)
	compiled := strings.Fields(testbed.Run(t, list))
	require.Contains(t, compiled, module+"/kubernetes/deploymentv1")
	require.Contains(t, compiled, module+"/internal/core/element")

	for _, heavy := range []string{
		"k8s.io/api", "k8s.io/client-go", "github.com/spf13/cobra", "golang.org/x/tools", "github.com/hashicorp/terraform-exec",
		module + "/generator", module + "/cmd", module + "/internal/k8s/catalog", module + "/internal/testbed", "testing",
	} {
		for _, path := range compiled {
			assert.False(t, strings.HasPrefix(path+"/", heavy+"/"), "a resource package compiles %s: `go mod why %[1]s` shows a route", path)
		}
	}
}

func TestAMissingNodeIsOneSentence(t *testing.T) {
	user := testbed.NewUserModule(t)
	user.Write("main.go", `package main

import (
	"fmt"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
	"`+module+`/tf"
)

func main() {
	fmt.Println(tf.Run(nil, func(cdktf.App) { fmt.Println("declared") }))
	fmt.Println(tf.Synth(nil)) // no app can be made without Node.js
}
`)
	user.Go("build", "-o", "program")
	sentence := documented(t, "install.md", "(?s)Without Node.js.*?```text\n(.*?)```")

	program := exec.Command(filepath.Join(user.Dir, "program"))
	program.Dir = user.Dir
	program.Env = []string{"PATH=" + t.TempDir()}
	out, err := program.CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Equal(t, sentence+sentence, string(out))
}
