package testbed

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// Engine is a program that runs Terraform configurations.
type Engine string

// The engines, by the names of their programs.
const (
	Terraform Engine = "terraform"
	OpenTofu  Engine = "tofu"
)

func (e Engine) registry() string {
	if e == OpenTofu {
		return "registry.opentofu.org"
	}
	return "registry.terraform.io"
}

// Workspace is a root module that an engine runs offline. Its methods fail the
// test when the engine fails; use [Workspace.Try] to expect a failure.
type Workspace struct {
	Dir string
	Env []string

	t       T
	engine  Engine
	program string
}

// NewWorkspace returns an empty workspace in a temporary folder.
func NewWorkspace(t T, engine Engine) *Workspace {
	t.Helper()
	return OpenWorkspace(t, engine, t.TempDir())
}

// OpenWorkspace returns the workspace in dir, such as a synthesized stack.
func OpenWorkspace(t T, engine Engine, dir string) *Workspace {
	t.Helper()
	program := Tool(t, string(engine))
	requireProvider(t, engine, Kubernetes)
	return &Workspace{Dir: dir, Env: Env(t), t: t, engine: engine, program: program}
}

// Write writes a file, named relative to the workspace.
func (w *Workspace) Write(name, content string) {
	w.t.Helper()
	WriteFile(w.t, filepath.Join(w.Dir, name), content)
}

// Require pins providers, for a configuration with no required_providers of its own.
func (w *Workspace) Require(providers ...Provider) {
	w.t.Helper()
	var entries strings.Builder
	for _, p := range providers {
		requireProvider(w.t, w.engine, p)
		fmt.Fprintf(&entries, "    %s = { source = %q, version = %q }\n", p.Name, p.Source(), p.Version)
	}
	w.Write("required_providers.tf", "terraform {\n  required_providers {\n"+entries.String()+"  }\n}\n")
}

// Connect points the Kubernetes provider at the cluster.
func (w *Workspace) Connect(cluster *Cluster) {
	w.Env = append(w.Env, cluster.Env()...)
}

// Try runs the engine and returns its standard output. Its error holds
// everything that the engine printed.
func (w *Workspace) Try(args ...string) (string, error) {
	env := append([]string{"TF_CLI_ARGS=-no-color"}, w.Env...)
	if len(args) > 0 && args[0] == "providers" {
		env = w.Env // its subcommands take no -no-color
	}
	return Try(command(w.program, w.Dir, env, args))
}

// Run is [Workspace.Try] for a command that must succeed.
func (w *Workspace) Run(args ...string) string {
	w.t.Helper()
	out, err := w.Try(args...)
	check(w.t, err)
	return out
}

// Init runs init, which links providers from the mirror and copies nothing.
func (w *Workspace) Init(args ...string) {
	w.t.Helper()
	w.Run(append([]string{"init"}, args...)...)
}

// Validate fails the test unless the configuration is valid.
func (w *Workspace) Validate() {
	w.t.Helper()
	w.Run("validate")
}

// Diagnostics returns the errors and warnings of validate, without failing on them.
func (w *Workspace) Diagnostics() []tfjson.Diagnostic {
	w.t.Helper()
	out, err := w.Try("validate", "-json")
	if !json.Valid([]byte(out)) {
		check(w.t, err)
	}
	return decoded[tfjson.ValidateOutput](w.t, out).Diagnostics
}

// Plan runs plan and returns its JSON form.
func (w *Workspace) Plan(args ...string) *tfjson.Plan {
	w.t.Helper()
	file := filepath.Join(w.t.TempDir(), "plan")
	w.Run(append([]string{"plan", "-out=" + file}, args...)...)
	return decoded[tfjson.Plan](w.t, w.Run("show", "-json", file))
}

// Apply runs apply without asking.
func (w *Workspace) Apply(args ...string) {
	w.t.Helper()
	w.Run(append([]string{"apply", "-auto-approve"}, args...)...)
}

// Destroy runs destroy without asking.
func (w *Workspace) Destroy(args ...string) {
	w.t.Helper()
	w.Run(append([]string{"destroy", "-auto-approve"}, args...)...)
}

// State returns the JSON form of the current state, with its outputs.
func (w *Workspace) State() *tfjson.State {
	w.t.Helper()
	return decoded[tfjson.State](w.t, w.Run("show", "-json"))
}

func decoded[V any](t T, text string) (value *V) {
	t.Helper()
	check(t, json.Unmarshal([]byte(text), &value))
	return value
}

// Changes lists what a plan would do to resources, as in
// "create kubernetes_namespace_v1.backup". An empty plan gives none.
func Changes(plan *tfjson.Plan) []string {
	var changes []string
	for _, resource := range plan.ResourceChanges {
		actions := resource.Change.Actions
		if actions.NoOp() || actions.Read() {
			continue
		}
		verbs := make([]string, len(actions))
		for i, action := range actions {
			verbs[i] = string(action)
		}
		changes = append(changes, strings.Join(verbs, "+")+" "+resource.Address)
	}
	return changes
}
