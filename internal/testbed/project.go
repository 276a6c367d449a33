package testbed

import (
	"os"
	"path/filepath"
	"slices"
)

// Project is a cdktf project in a temporary folder, which also takes its output and its state.
type Project struct {
	Dir string
	// Env has further variables for the CLI and the program.
	Env []string

	t       T
	cli     string
	cluster *Cluster
}

// NewProject builds the program in source, a folder of this module with a cdktf.json.
// The cli, "cdktf" or "cdktn", will deploy it to the cluster.
func NewProject(t T, cli, source string, cluster *Cluster) *Project {
	t.Helper()
	Tool(t, cli)
	Tool(t, string(Terraform))
	Mirror(t, Kubernetes)
	p := &Project{Dir: t.TempDir(), t: t, cli: cli, cluster: cluster}
	settings, err := os.ReadFile(filepath.Join(source, "cdktf.json"))
	check(t, err)
	WriteFile(t, filepath.Join(p.Dir, "cdktf.json"), string(settings))
	Run(t, Command(t, source, "go", "build", "-o", filepath.Join(p.Dir, "app"), "."))
	return p
}

// Deploy runs the CLI's deploy, and returns what it printed. An app with one stack need not name it.
func (p *Project) Deploy(stacks ...string) string {
	p.t.Helper()
	return p.run("deploy", stacks)
}

// Destroy runs the CLI's destroy, and returns what it printed.
func (p *Project) Destroy(stacks ...string) string {
	p.t.Helper()
	return p.run("destroy", stacks)
}

func (p *Project) run(verb string, stacks []string) string {
	p.t.Helper()
	out, err := p.Try(verb, stacks...)
	check(p.t, err)
	return out
}

// Try runs the CLI's deploy or destroy, which may fail. Its error holds everything that the CLI printed.
func (p *Project) Try(verb string, stacks ...string) (string, error) {
	p.t.Helper()
	// Locking providers would ask the public registry.
	cmd := Command(p.t, p.Dir, p.cli, slices.Concat([]string{verb}, stacks, []string{"--app=./app", "--auto-approve", "--skip-provider-lock", "--no-color"})...)
	cmd.Env = slices.Concat(cmd.Env, p.cluster.Env(), p.Env)
	return Try(cmd)
}

// Stack returns the workspace of a deployed stack.
func (p *Project) Stack(id string) *Workspace {
	p.t.Helper()
	workspace := OpenWorkspace(p.t, Terraform, filepath.Join(p.Dir, "cdktf.out", "stacks", id))
	workspace.Connect(p.cluster)
	return workspace
}
