package synthesis

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/element"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// Answer answers a command's [inspect.PlanRequest], if there is one. It follows an inspection of all stacks.
func (a *App) Answer() error {
	file := os.Getenv(inspect.PlanVariable)
	if file == "" {
		return nil
	}
	var request inspect.PlanRequest
	text, err := os.ReadFile(file) //nolint:gosec // The command that runs the program names it.
	if err == nil {
		err = json.Unmarshal(text, &request)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", inspect.PlanVariable, err)
	}
	if !slices.ContainsFunc(a.stacks, func(s *Stack) bool { return s.Path == request.Stack }) { // A program may have several apps.
		return nil
	}
	answer := a.checkPlan
	if request.Places != nil {
		answer = a.locate
	}
	if text, err = json.Marshal(answer(request)); err != nil {
		return err
	}
	return os.WriteFile(request.Answer, text, 0o600)
}

// locate gives a place in a module the line of that module's call, and no path.
func (a *App) locate(request inspect.PlanRequest) []diag.Finding {
	members := map[string]*Member{}
	for _, m := range a.Inspected(request.Stack).Members {
		members[m.address()] = m
	}
	findings := make([]diag.Finding, len(request.Places))
	for i, place := range request.Places {
		outermost := strings.SplitN(place.Block, ".", 3)
		switch m := members[strings.Join(outermost[:min(2, len(outermost))], ".")]; {
		case m == nil:
		case m.resource.Object == nil:
			findings[i].Position = m.Locate(nil, diag.Finding{}).Position
		default:
			path, _ := tree.ParsePath(place.Path)
			findings[i].Path, findings[i].Position = m.resource.Object.Sent().Descend(path...).Locate()
		}
	}
	return findings
}

// checkPlan gives the rules the planned stack's instances in the place of its members, and the other stacks as they are.
func (a *App) checkPlan(request inspect.PlanRequest) []diag.Finding {
	var resources []*inspect.Resource
	planned := map[string]bool{"": true}
	for _, s := range a.stacks {
		members := map[string]*Member{}
		for _, m := range s.Members {
			if members[m.address()] = m; s.Path != request.Stack {
				resources = append(resources, m.resource)
			}
			resources = append(resources, m.parts...)
		}
		if s.Path != request.Stack {
			continue
		}
		for _, instance := range request.Instances {
			if r := s.plannedResource(members[instance.Block], instance); r != nil {
				resources, planned[r.Subject] = append(resources, r), true
			}
		}
	}
	own := a.settings.OwnRules()
	return slices.DeleteFunc(inspect.Run(resources, a.settings), func(f diag.Finding) bool { return !planned[f.Subject] || !slices.Contains(own, f.Rule) })
}

// plannedResource takes a member's own config, which has the user's lines, and fills in what the plan knows.
// Without a member, as in a module, it has only the plan. It returns nil for a type that it does not know.
func (s *Stack) plannedResource(m *Member, instance inspect.Instance) *inspect.Resource {
	r := &inspect.Resource{Stack: s.Path, Construct: s.Path, Subject: instance.Address, Address: instance.Address, Type: instance.Type}
	if m != nil {
		config := m.read(s.Literals)
		config.Evaluate(tree.FromPlan(instance.Planned, m.Schema()))
		r.Construct, r.Cluster, r.Config = m.Path, m.resource.Cluster, inspect.Fixed(config)
		return r
	}
	fields := inspect.Registered.Schema(instance.Type)
	if fields == nil {
		return nil
	}
	for _, module := range s.Members {
		if module.Keyword == element.Module && strings.HasPrefix(instance.Block, module.address()+".") {
			r.Construct = module.Path
		}
	}
	r.Config = inspect.Fixed(tree.FromPlan(instance.Planned, fields).SetOrigin(tree.InTerraform(diag.Position{})))
	return r
}
