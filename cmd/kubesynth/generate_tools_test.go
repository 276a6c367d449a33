package main

import (
	"archive/zip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/testbed"
)

func useTerraform(t *testing.T) {
	t.Helper()
	testbed.Tool(t, "terraform")
	testbed.Setenv(t)
}

func TestGenerateFromCdktfJSON(t *testing.T) {
	useTerraform(t)
	testbed.Mirror(t, testbed.LegacyKubernetes)
	enterProject(t, map[string]string{
		"cdktf.json": `{"codeMakerOutput": "gen", "terraformProviders": ["kubernetes@< 3"], "terraformModules": ["./modules/dns-zone"]}`,
	})
	t.Chdir("modules")
	mustGenerate(t, "")

	files := filesUnder(t, "../gen")
	assert.Contains(t, files["hashicorp/kubernetes/provider/package.gen.go"], `"hashicorp/kubernetes", "< 3"`)
	assert.Contains(t, files["hashicorp/kubernetes/cronjobv1/package.gen.go"], "2.38.0")
	assert.Contains(t, files["hashicorp/kubernetes/cronjobv1/aliases.gen.go"], `"example.com/app/gen/hashicorp/kubernetes/podspec"`)
	assert.Contains(t, files["dnszone/package.gen.go"], `Source: "./modules/dns-zone"`)
}

func TestGenerateNamesAnUnknownProviderOrVersion(t *testing.T) {
	useTerraform(t)
	testbed.Mirror(t, testbed.Kubernetes)
	enterProject(t, nil)
	for provider, want := range map[string]string{
		"acme/widgets":      "was not found in any of the search locations",
		"kubernetes@9.9.9":  "no available releases match the given constraints 9.9.9",
		"kubernetes@newest": "Invalid version constraint",
	} {
		got := runGenerate("provider " + provider + " --out gen")
		assert.Equal(t, exitFailure, got.code)
		assert.Contains(t, got.stderr, "terraform could not install provider")
		assert.Contains(t, strings.Join(strings.Fields(got.stderr), " "), want)
	}
	assert.NoDirExists(t, "gen")
}

func TestGenerateRemoteModules(t *testing.T) {
	for _, engine := range []testbed.Engine{testbed.Terraform, testbed.OpenTofu} {
		for name, test := range map[string]func(*testing.T){"git": testModuleFromGit, "registry": testModuleFromARegistry} {
			t.Run(name+" with "+string(engine), func(t *testing.T) {
				testbed.Setenv(t)
				t.Setenv("TERRAFORM_BINARY_NAME", testbed.Tool(t, string(engine)))
				test(t)
			})
		}
	}
}

func testModuleFromGit(t *testing.T) {
	repository := t.TempDir()
	git := func(args ...string) {
		testbed.Run(t, testbed.Command(t, repository, "git", append([]string{
			"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false", "-c", "tag.gpgsign=false",
		}, args...)...))
	}
	git("init")
	for tag, text := range map[string]string{
		"v1": `variable "first" {}`,
		// Terraform objects to a call that passes no provider for the alias.
		"v2": `variable "second" {}
			terraform {
			  required_providers {
			    kubernetes = { source = "hashicorp/kubernetes", configuration_aliases = [kubernetes.east] }
			  }
			}`,
		"v3": `variable "broken" {`,
	} {
		testbed.WriteFile(t, filepath.Join(repository, "dns", "main.tf"), text)
		git("add", ".")
		git("commit", "-m", tag)
		git("tag", tag)
	}
	enterProject(t, nil)
	source := "git::file://" + filepath.ToSlash(repository) + "//dns?ref="

	mustGenerate(t, "module "+source+"v1 --out dns")
	assert.Contains(t, filesUnder(t, "dns")["structs.gen.go"], "First any")
	mustGenerate(t, "module "+source+"v2 --out dns")
	generated := filesUnder(t, "dns")
	assert.Contains(t, generated["structs.gen.go"], "Second any")
	assert.Contains(t, generated["package.gen.go"], fmt.Sprintf("Source: %q", source+"v2"))

	assert.Contains(t, runGenerate("module "+source+"v3 --out dns").stderr, "dns/main.tf:1: Unclosed configuration block")
	assert.Contains(t, runGenerate("module "+source+"v4 --out dns").stderr, "could not fetch module")
	assert.Contains(t, runGenerate("module "+strings.Replace(source, "//dns", "//mail", 1)+"v1 --out mail").stderr, "could not fetch module")
	assert.Equal(t, generated, filesUnder(t, "dns"))
}

func testModuleFromARegistry(t *testing.T) {
	routes := http.NewServeMux()
	routes.HandleFunc("/acme/vpc/google/versions", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `{"modules": [{"versions": [{"version": "1.4.0"}, {"version": "2.0.0"}]}]}`)
	})
	routes.HandleFunc("/acme/vpc/google/{version}/download", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Terraform-Get", "http://"+r.Host+"/archives/"+r.PathValue("version")+"/vpc.zip")
		w.WriteHeader(http.StatusNoContent)
	})
	routes.HandleFunc("/archives/{version}/vpc.zip", func(w http.ResponseWriter, r *http.Request) {
		archive := zip.NewWriter(w)
		file, _ := archive.Create("main.tf")
		_, _ = fmt.Fprintf(file, "variable \"needed\" {}\nvariable \"release\" { default = %q }", r.PathValue("version"))
		_ = archive.Close()
	})
	server := httptest.NewServer(routes)
	defer server.Close()
	// The host block stands in for service discovery, so Terraform talks only to this server.
	host, cliConfig := server.Listener.Addr().String(), filepath.Join(t.TempDir(), "terraformrc")
	testbed.WriteFile(t, cliConfig, fmt.Sprintf(`host %q { services = { "modules.v1" = %q } }`, host, server.URL+"/"))
	t.Setenv("TF_CLI_CONFIG_FILE", cliConfig)
	enterProject(t, nil)

	for _, test := range []struct{ suffix, version, release string }{{"", "2.0.0", "2.0.0"}, {"@~>1.0", "~>1.0", "1.4.0"}} {
		mustGenerate(t, "module "+host+"/acme/vpc/google"+test.suffix+" --out network")
		files := filesUnder(t, "network")
		assert.Contains(t, files["package.gen.go"], "func NewVpc(")
		assert.Contains(t, files["package.gen.go"], fmt.Sprintf("Version: %q", test.version))
		assert.Contains(t, files["structs.gen.go"], fmt.Sprintf("Default: %q", test.release))
	}
	assert.Contains(t, runGenerate("module "+host+"/acme/vpc/google@3.0.0 --out network").stderr, "Unresolvable module version constraint")
}

func TestGenerateFromGoGenerateAndGoTool(t *testing.T) {
	app := testbed.NewUserModule(t)
	app.Write("schema.json", widgetsSchema)
	app.Write("modules/zone/main.tf", `variable "domain" { type = string }`)
	app.Write("infra/generate.go", `package infra

//go:generate go tool kubesynth generate provider acme/widgets@1.2.0 --schema ../schema.json --out widgets
//go:generate go tool kubesynth generate module ../modules/zone --out .
`)
	temporary := t.TempDir()
	goCommand := func(args ...string) *exec.Cmd {
		cmd := app.Command(args...)
		cmd.Env = append(cmd.Env, "TMPDIR="+temporary)
		return cmd
	}
	testbed.Run(t, goCommand("generate", "./..."))
	testbed.Run(t, goCommand("tool", "kubesynth", "generate", "module", "./modules/zone", "--out", "infra", "--check"))
	assert.Contains(t, app.Go("list", "./..."), "example.com/app/infra/widgets/gear\n")
	app.Go("build", "./...")

	left, err := os.ReadDir(temporary)
	require.NoError(t, err)
	assert.Empty(t, left, "temporary files")
}
