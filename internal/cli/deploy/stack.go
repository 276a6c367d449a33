package deploy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/cli/check"
	"github.com/kubesynth/kubesynth/internal/cli/cluster"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
	"github.com/kubesynth/kubesynth/internal/terraform/project"
	"github.com/kubesynth/kubesynth/internal/terraform/state"
)

// planFile differs from the plan that check keeps, which needs no deploy to apply it.
var planFile = filepath.Join(check.WorkDir, "plan")

// A stack is one of a command's.
type stack struct {
	*check.Stack
	command *command
	// prefix starts each line about it, if there are several.
	prefix        string
	configuration *configuration
	journal       *journal
	gates         *gates
	// edits grow as each plan shows what else it takes.
	edits edits
	// draft is nil unless plans are to be made on another state than the stack's.
	draft *state.State
	// arrivals are by the address that an object comes to.
	arrivals   map[string]*arrival
	departures []*departure
	// builtIns are forgotten in place of being deleted.
	builtIns     []*updates.Change
	gifts        map[model.Key]*gift
	dissolutions []*dissolution
	// outdated says, by address, why a release is upgraded though the program has not changed it.
	outdated map[string]string
	// written counts the deploy's own writes by address. newData has the blocks of the ConfigMaps and Secrets whose data it changes.
	written map[string]int
	newData map[string]bool
	// appliedEarly has the blocks that were applied for a write that comes after them.
	appliedEarly map[string]bool

	hasMendedState, hasRefreshedManifests, hasPushed, reviewed bool
	// wasCutOff is set if the last deploy was killed while it applied.
	wasCutOff bool
	// watched counts the workloads that run as declared.
	watched int
	outputs []output
}

func newStack(c *command, opened *check.Stack, isOneOfSeveral bool) (s *stack, err error) {
	s = &stack{Stack: opened, command: c, edits: newEdits(), arrivals: map[string]*arrival{}, written: map[string]int{}, newData: map[string]bool{}, appliedEarly: map[string]bool{}}
	s.gifts, s.outdated = map[model.Key]*gift{}, map[string]string{}
	if isOneOfSeveral {
		s.prefix = "[" + diag.Line(s.ID) + "] "
	}
	if s.configuration, err = readConfiguration(s.Entry); err == nil {
		s.Terraform.IsSmall = s.configuration.isSmall()
		s.journal, err = openJournal(s.Dir, s.configuration)
		s.wasCutOff = err == nil && s.journal.Applying
	}
	return s, err
}

func (s *stack) print(text string) { s.command.print(s.prefix + text) }

// A proposal is a saved plan, with what must be done beside it.
type proposal struct {
	*check.Plan
	standIn *standIn
	repairs
	// clusters has those that the plan tells. hasUntold is set if there is another.
	clusters  []*cluster.Cluster
	hasUntold bool
	// watches picks the workloads to wait for. It is nil for all.
	watches func(*updates.Change) bool
}

// plan has Terraform plan the stand-in for the stack's configuration.
func (s *stack) plan(ctx context.Context, arguments ...string) (*proposal, error) {
	var env []string
	if s.draft != nil {
		defer os.Remove(filepath.Join(s.Dir, draftFile))
		argument, variables, err := s.useDraft()
		if arguments, env = append(arguments, argument), variables; err != nil {
			return nil, err
		}
	}
	s.edits.withoutBackend = env != nil
	p := &proposal{repairs: newRepairs(), standIn: s.configuration.rewrite(s.edits)}
	arguments = append(arguments, "-var="+gatesVariable+"="+s.gates.url)
	for _, address := range slices.Sorted(maps.Keys(s.edits.replace)) {
		arguments = append(arguments, "-replace="+address)
	}
	for _, address := range s.edits.only {
		arguments = append(arguments, "-target="+address)
	}
	if s.edits.destroy {
		arguments = append(arguments, "-destroy")
	}
	if s.journal.Applying { // The Terraform of a killed deploy may still be saving its state.
		arguments = append(arguments, "-lock-timeout=30s")
	}
	s.command.planning <- struct{}{}
	defer func() { <-s.command.planning }()
	s.command.siblings[s.ID].folder.Lock()
	defer s.command.siblings[s.ID].folder.Unlock()
	return p, project.StandIn(s.File, s.configuration.text, p.standIn.text, func() (err error) {
		p.Plan, err = s.Plan(ctx, planFile, arguments, env...)
		return err
	})
}

// propose is settle, and prints what guards have to say.
func (s *stack) propose(ctx context.Context) (*proposal, error) {
	p, err := s.settle(ctx)
	if stopped, isStopped := errors.AsType[*check.Stopped](err); isStopped {
		s.command.print(s.heading(nil) + stopped.Report.Text())
	}
	return p, err
}

// settle plans until a plan needs nothing more. An ordinary edit takes one.
func (s *stack) settle(ctx context.Context) (*proposal, error) {
	if err := s.restoreTornState(ctx); err != nil {
		return nil, err
	}
	clear(s.edits.held)
	for {
		p, err := s.plan(ctx)
		again := false
		switch stopped, isStopped := errors.AsType[*check.Stopped](err); {
		case errors.Is(err, check.ErrBrokenState) && !s.hasMendedState:
			again, err = true, s.mendState(ctx)
		case errors.Is(err, check.ErrOutdatedManifest) && !s.hasRefreshedManifests:
			again, err = true, s.refreshManifests(ctx)
		case s.makeUpFor(ctx, err):
			again, err = true, nil
		case isStopped:
			if again, err = s.liftGuards(ctx, p, stopped); !again && err == nil {
				err = stopped
			}
		case err == nil:
			if err = p.connect(ctx); err == nil {
				again, err = s.reconcile(ctx, p)
			}
		}
		if err != nil || !again {
			return p, err
		}
	}
}

// connect returns an error unless each cluster that the plan has objects in answers. A first plan does not ask one.
func (p *proposal) connect(ctx context.Context) error {
	var providers []string
	for _, c := range p.Changes {
		providers = append(providers, c.Provider)
	}
	for _, r := range p.Releases {
		providers = append(providers, r.Provider)
	}
	for _, provider := range providers {
		server, err := p.Clusters.Of(provider)
		if errors.Is(err, cluster.ErrUntold) {
			p.hasUntold = p.hasUntold || provider != ""
			continue
		}
		if err == nil && !slices.Contains(p.clusters, server) {
			p.clusters, err = append(p.clusters, server), server.Ping(ctx)
		}
		if err != nil {
			return check.NoCluster(diag.Line(p.Mask().Replace(err.Error())))
		}
	}
	return nil
}

// heading names the stack, and the clusters of a proposal if there is one.
func (s *stack) heading(p *proposal) string {
	var where []string
	if p != nil {
		for _, server := range p.clusters {
			where = append(where, diag.Line(p.Mask().Replace(server.String())))
		}
		if p.hasUntold {
			where = append(where, "a cluster that only Terraform can tell")
		}
	}
	return strings.TrimSuffix("\nStack "+diag.Line(s.ID)+", on "+strings.Join(slices.Compact(where), " and "), ", on ") + "\n\n"
}

// begin opens what a stack's plans need, until its result is called.
func (s *stack) begin() (end func(), err error) {
	if s.gates, err = openGates(); err != nil {
		return nil, err
	}
	return func() {
		s.gates.close()
		s.command.forget(s.prefix)
		_ = os.Remove(filepath.Join(s.Dir, planFile)) // It holds secrets.
	}, nil
}

func (s *stack) deploy(ctx context.Context) error {
	end, err := s.begin()
	if err != nil {
		return err
	}
	defer end()
	p, err := s.deployOnce(ctx)
	for err == nil && s.edits.only != nil {
		for _, address := range s.edits.only {
			s.appliedEarly[address] = true
		}
		s.edits.only = nil
		p, err = s.deployOnce(ctx)
	}
	if err == nil && p.hasUntold && slices.ContainsFunc(p.Changes, func(c *updates.Change) bool { return c.After != nil && p.waitsFor(c) }) {
		err = s.watchNewCluster(ctx)
	}
	if err == nil && s.command.mayApply() {
		err = s.journal.clear()
	}
	if err == nil && p.HasOutputs() {
		err = s.readOutputs(ctx)
	}
	return err
}

func (s *stack) deployOnce(ctx context.Context) (*proposal, error) {
	planning := s.command.rollouts.Busy()
	defer planning()
	p, err := s.propose(ctx)
	if err == nil {
		err = s.present(ctx, p)
	}
	if planning(); err == nil {
		err = s.carryOut(ctx, p)
	}
	return p, err
}

// review returns the diff of a proposal, and what is wrong with it.
func (s *stack) review(ctx context.Context, p *proposal, notices io.Writer) (*check.Report, error) {
	p.AskWhatGoes(ctx)
	report, err := s.Review(ctx, p.Plan, notices, p.findings...)
	if err != nil {
		return nil, err
	}
	if s.edits.only != nil {
		_, _ = io.WriteString(notices, "\nnotice: the rest of the stack can be planned only once this has defined its kinds.\n")
	}
	s.reviewed, report.Changes = true, s.described(p, report.Changes)
	report.Findings = slices.DeleteFunc(report.Findings, func(f diag.Finding) bool { return s.isOutdone(p, f) })
	s.withoutEmptyLosses(ctx, p, report)
	return report, nil
}

// present shows a proposal, and returns nil if it may be carried out.
func (s *stack) present(ctx context.Context, p *proposal) error {
	var notices strings.Builder
	report, err := s.review(ctx, p, &notices)
	if err != nil {
		return err
	}
	s.command.turn.Lock()
	defer s.command.turn.Unlock()
	s.command.print(s.heading(p) + report.Text() + notices.String() + s.aboutReleases())
	switch {
	case report.Err() != nil:
		return fmt.Errorf("nothing has changed: %w", report.Err())
	case len(report.Changes) == 0:
		return nil
	}
	return s.command.approve(ctx, fmt.Sprintf("Deploy %s? [y/N]", diag.Line(s.ID)), "y", "yes")
}

// watchNewCluster gives the verdict where only the apply has told the cluster. The provider has waited until here.
func (s *stack) watchNewCluster(ctx context.Context) error {
	s.edits = edits{keepWaits: true}
	p, err := s.plan(ctx)
	if err == nil {
		err = p.connect(ctx)
	}
	if err != nil {
		return err
	}
	if p.hasUntold {
		s.print("notice: the pods were not watched, since the provider's settings cannot be worked out here. The provider has waited for them.")
	}
	return s.apply(ctx, p, false)
}

// locate asks the program where it wrote some values.
func (s *stack) locate(ctx context.Context, places []inspect.Place) []diag.Finding {
	if s.command.program == nil {
		return nil
	}
	located, _ := s.command.program.Ask(ctx, inspect.PlanRequest{Stack: s.Path, Places: places}) // Without it, the API's names will do.
	return located
}
