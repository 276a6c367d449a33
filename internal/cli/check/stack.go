package check

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/base/secret"
	"github.com/kubesynth/kubesynth/internal/cli/cluster"
	"github.com/kubesynth/kubesynth/internal/cli/diff"
	"github.com/kubesynth/kubesynth/internal/cli/releases"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/k8s/load/plan"
	"github.com/kubesynth/kubesynth/internal/k8s/load/stacks"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
	"github.com/kubesynth/kubesynth/internal/terraform/cli"
	"github.com/kubesynth/kubesynth/internal/terraform/source"
)

// Stack is a root module. For a given plan it has no Entry and no Terraform.
type Stack struct {
	*stacks.Entry
	Terraform *cli.Root
	Rules     stacks.Rules

	app  *App
	root *source.Module
}

// Plan is a plan, with the clusters that it is for.
type Plan struct {
	*plan.Plan
	Clusters *cluster.Set
	// Installs has what is known of each of its releases.
	Installs []*releases.Release
}

func (a *App) newStack(from stacks.Source, root *source.Module) (*Stack, error) {
	rules, err := stacks.RulesOf(from)
	if err == nil {
		err = a.options.checkAllowances(rules.Settings)
	}
	if err != nil {
		return nil, InputError{err}
	}
	return &Stack{Rules: rules, app: a, root: root}, nil
}

// Variables returns the arguments that set the stack's. As with cdktf, a file's path is relative to the working folder, and a --var wins over it.
func (s *Stack) Variables() (arguments []string) {
	for _, file := range s.app.options.VarFiles {
		file, _ = filepath.Abs(file) // It has been found from here.
		arguments = append(arguments, "-var-file="+file)
	}
	for _, variable := range s.app.options.Vars {
		if name, _, _ := strings.Cut(variable, "="); s.root.Declares(name) {
			arguments = append(arguments, "-var="+variable)
		}
	}
	return arguments
}

// Plan saves a plan in a file of the stack's folder. If guards stop it, the error is a [*Stopped].
func (s *Stack) Plan(ctx context.Context, file string, arguments []string, env ...string) (*Plan, error) {
	text, err := s.Terraform.Plan(ctx, file, append(s.Variables(), arguments...), env...)
	if failure, failed := errors.AsType[*cli.RunError](err); failed {
		if stopped := s.stoppedBy(ctx, failure); stopped != nil {
			return nil, stopped
		}
	}
	if err != nil {
		return nil, s.Explain(err, nil)
	}
	return s.load(ctx, plan.File{Name: "-", Stdin: bytes.NewReader(text)})
}

func (s *Stack) load(ctx context.Context, from plan.File) (*Plan, error) {
	from.ForOwnRules = s.Rules.Settings.OwnRules() != nil
	planned, err := plan.Load(from, s.root)
	if err != nil {
		return nil, err
	}
	p := &Plan{Plan: planned, Clusters: cluster.SetOf(planned, s.root)}
	if s.isOnline() {
		p.Installs = releases.Read(ctx, planned, p.Clusters, s.root.Dir)
	} else {
		p.Installs = releases.Read(ctx, planned, nil, s.root.Dir)
	}
	return p, nil
}

// isOnline reports whether the cluster may be read: when it was just planned against, or with --server.
func (s *Stack) isOnline() bool { return s.Terraform != nil || s.app.options.Server }

// Review runs the rules on a plan. The report also has what becomes of some findings that the caller has.
func (s *Stack) Review(ctx context.Context, planned *Plan, stderr io.Writer, more ...diag.Finding) (*Report, error) {
	if s.app.options.Server {
		planned.AskWhatGoes(ctx)
	}
	aboutChanges := slices.Concat(updates.Check(&planned.Plan.Plan), s.customUpdates(ctx, planned, stderr), more)
	for _, r := range planned.Installs {
		aboutChanges = append(aboutChanges, r.Findings(planned.hasOnly(r))...)
	}
	if s.app.options.Server {
		var err error
		if aboutChanges, err = askServers(ctx, planned, aboutChanges, stderr); err != nil {
			return nil, err
		}
	}
	parts := planned.Parts()
	resources := slices.Concat(planned.Resources, parts)
	s.Rules.Place(resources)
	findings := slices.DeleteFunc(inspect.Run(resources, s.Rules.Settings), func(f diag.Finding) bool { // The synth has said all of a release's objects.
		return slices.ContainsFunc(parts, func(part *inspect.Resource) bool { return part.Subject == f.Subject })
	})
	for _, finding := range slices.Concat(aboutChanges, runOwnRules(ctx, s.Rules, planned.Plan)) {
		findings = append(findings, s.Rules.Settings.Apply(s.Rules.ConstructAt(finding.Subject), finding)...)
	}
	report := &Report{Changes: s.Changes(ctx, planned)}
	for _, finding := range findings {
		if s.app.Allows(finding.Rule, finding.Subject) {
			report.Allowed++
		} else {
			report.Findings = append(report.Findings, finding)
		}
	}
	report.sort()
	return report, nil
}

// Changes returns what a plan changes.
func (s *Stack) Changes(ctx context.Context, planned *Plan) []diff.Entry {
	entries := diff.Of(planned.Plan, func(c *updates.Change) []metav1.ManagedFieldsEntry {
		if live := s.live(ctx, planned, c); live != nil {
			return live.GetManagedFields()
		}
		return nil
	})
	for _, r := range planned.Installs {
		entries = append(entries, r.Entries()...)
	}
	slices.SortStableFunc(entries, diff.InOrder)
	return entries
}

// hasOnly reports whether the plan makes nothing that a release's templates might look for.
func (p *Plan) hasOnly(r *releases.Release) bool {
	return !slices.ContainsFunc(p.Changes, func(c *updates.Change) bool {
		return c.After != nil && c.Action != updates.Keep && c.After.Kind != model.Namespace
	}) &&
		!slices.ContainsFunc(p.Installs, func(other *releases.Release) bool { return other != r && other.Changes() })
}

// live returns a change's object as the cluster has it, or nil if that cannot be read.
func (s *Stack) live(ctx context.Context, planned *Plan, c *updates.Change) (object *unstructured.Unstructured) {
	if !s.isOnline() {
		return nil
	}
	if server, err := planned.Clusters.Of(c.Provider); err == nil {
		object, _ = server.Get(ctx, cluster.RefOf(c.Before))
	}
	return object
}

// possibleSecrets stands in for a plan's marks where there is no plan: every variable's value, and what looks secret in the source.
func (s *Stack) possibleSecrets() []string {
	o, root := s.app.options, s.root
	secrets := root.VariableValues(o.VarFiles)
	variables := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !strings.HasPrefix(name, "TF_VAR_") && !secret.IsName(strings.ToLower(name))
	})
	for _, variable := range slices.Concat(variables, o.Vars) {
		_, value, _ := strings.Cut(variable, "=")
		secrets = append(append(secrets, value), source.StringsIn(value)...)
	}
	return append(secrets, root.Literals(func(path []string) bool {
		return path[0] == "locals" || path[0] == "variable" && path[2] == "default" ||
			slices.ContainsFunc(path[1:], func(key string) bool { return slices.Contains(dataKeys, key) || secret.IsField(path[0], key) })
	})...)
}

var dataKeys = strings.Fields("data data_wo binary_data binary_data_wo stringData")
