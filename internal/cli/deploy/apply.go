package deploy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/cli/diff"
	"github.com/kubesynth/kubesynth/internal/cli/releases"
	"github.com/kubesynth/kubesynth/internal/cli/rollout"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
	"github.com/kubesynth/kubesynth/internal/terraform/cli"
)

const (
	defaultTimeout = 10 * time.Minute
	// instant is longer than the provider takes to send an object. Any more of its time is a wait.
	instant = 3 * time.Second
	// reportEvery is how often a long step is mentioned.
	reportEvery = 10 * time.Second
)

// workloads returns what the program waits for.
func (s *stack) workloads(ctx context.Context, p *proposal, applies bool) []rollout.Workload {
	workloads := s.installed(ctx, p, applies)
	for _, c := range p.Changes {
		server, err := p.Clusters.Of(c.Provider)
		if err != nil || c.After == nil || c.IsPatch() || !p.waitsFor(c) || p.watches != nil && !p.watches(c) {
			continue
		}
		own, _ := c.Terraform.After.Get("timeouts", "update").Text()
		if c.Creates() {
			own, _ = c.Terraform.After.Get("timeouts", "create").Text()
		}
		timeout, _ := time.ParseDuration(own)
		workloads = append(workloads, rollout.Workload{
			Address: c.Address, Object: c.After, Cluster: server, Timeout: s.timeoutOr(cmp.Or(timeout, defaultTimeout)),
			Changes: applies && c.Action != updates.Keep, Stuck: p.stuckPods[c.Address],
		})
	}
	return workloads
}

func (s *stack) timeoutOr(usual time.Duration) time.Duration { return cmp.Or(s.command.Timeout, usual) }

func (p *proposal) waitsFor(c *updates.Change) bool {
	return rollout.CanWatch(c.After.Kind) && (c.After.Waits || p.standIn.takenOver[updates.WithoutKeys(c.Address)])
}

// An application is one run of terraform apply.
type application struct {
	*stack
	proposal *proposal
	tracker  *rollout.Tracker
	// objects has the changes in Kubernetes, and shown all that the user has seen, by address.
	objects map[string]*updates.Change
	shown   map[string]bool

	hasReturned atomic.Bool

	mutex    sync.Mutex
	underWay map[string]*step
	// ended has each address whose last step has succeeded, or failed.
	ended map[string]bool
	// abandoned has the steps that were cut short.
	abandoned map[string]bool
}

// A step is what Terraform is doing to one resource.
type step struct {
	action          string
	since, reported time.Time
	// done is nil for an object of Kubernetes, and for a release.
	done    func()
	release *releases.Release
}

// apply applies a proposal's plan, unless it is only to be watched, and waits for the verdict on its workloads.
func (s *stack) apply(ctx context.Context, p *proposal, applies bool) error {
	workloads := s.workloads(ctx, p, applies)
	tracker := s.command.rollouts.Track(ctx, workloads, rollout.Audience{
		Show:  func(workload, progress string, pending bool) { s.command.show(s.prefix+workload, progress, pending) },
		Print: func(text string) { s.command.print("\n" + s.prefix + text + "\n") }, Locate: s.locate, Mask: p.Mask,
	})
	defer tracker.Close()
	s.gates.tracker.Store(tracker)
	var failure, heldBack error
	if applies {
		a := &application{stack: s, proposal: p, tracker: tracker, objects: map[string]*updates.Change{}, shown: map[string]bool{}, underWay: map[string]*step{}, ended: map[string]bool{}}
		if failure, heldBack = a.run(ctx); failure != nil || heldBack != nil {
			tracker.Doom()
		}
		var marking sync.WaitGroup
		defer marking.Wait()
		marking.Go(func() { s.markApplied(ctx, p, a.ended) })
	}
	verdict := tracker.Verdict(ctx)
	if verdict != nil && errors.Is(heldBack, errUnfinished) {
		heldBack = nil
	}
	if err := errors.Join(failure, verdict, heldBack, ctx.Err()); err != nil {
		return fmt.Errorf("%w\n%s", err, whatStays)
	}
	s.watched = len(workloads)
	return nil
}

const whatStays = "What was applied stays. Mend the cause and run this again, or deploy the earlier program."

var errUnfinished = errors.New("the apply has not finished")

// run returns what Terraform has failed at, and what it has not got to.
func (a *application) run(ctx context.Context) (failure, heldBack error) {
	for _, c := range a.proposal.Changes {
		if a.objects[c.Address] == nil || c.After != nil {
			a.objects[c.Address] = c
		}
	}
	entries := diff.Of(a.proposal.Plan.Plan, nil)
	for _, entry := range entries {
		a.shown[entry.Resource] = true
	}
	if err := a.journal.begin(a.proposal); err != nil {
		return err, nil
	}
	// Terraform is stopped only by supervise, which also closes the gates.
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	abandon, supervised := make(chan struct{}), make(chan error, 1)
	go func() { supervised <- a.supervise(ctx, running, stop, abandon) }()
	err := a.Terraform.Apply(running, planFile, a.arguments(), abandon, func(event cli.Event) { a.follow(running, event) })
	a.hasReturned.Store(true)
	late, wasStopped := <-supervised, running.Err() != nil
	stop()
	late = errors.Join(late, a.mendReleases(context.WithoutCancel(ctx), a.proposal, func(r *releases.Release) bool { return a.abandoned[r.Address] }))
	failure = errors.Join(late, a.Explain(a.withoutOurs(err, wasStopped), a.proposal.Plan), a.journal.end(a.ended, a.underWay))
	for _, s := range a.underWay {
		if s.done != nil {
			s.done()
		}
	}
	var left []string
	for _, entry := range entries {
		if _, hasEnded := a.ended[entry.Resource]; err != nil && !hasEnded && a.underWay[entry.Resource] == nil && entry.HasSteps() {
			left = append(left, diag.Line(entry.Object))
		}
	}
	if left != nil {
		heldBack = errors.New("not applied, since they come later: " + strings.Join(left, ", "))
	} else if err != nil && failure == nil {
		heldBack = errUnfinished
	}
	return failure, heldBack
}

func (a *application) arguments() (arguments []string) {
	const terraformsOwn = 10
	if gates := a.proposal.standIn.gates; gates > 0 { // Each takes a slot while it is closed.
		arguments = append(arguments, fmt.Sprint("-parallelism=", terraformsOwn+gates))
	}
	if a.configuration.hasEphemeralVariables() {
		arguments = append(arguments, a.Variables()...)
	}
	return arguments
}

// withoutOurs leaves out the errors of gates that the deploy has kept closed, and those of a stop that the deploy has asked for.
func (a *application) withoutOurs(err error, wasStopped bool) error {
	failure, failed := errors.AsType[*cli.RunError](err)
	if !failed || failure.Errors == nil && !wasStopped {
		return err
	}
	return failure.Without(func(e cli.Diagnostic) bool {
		return isGate(e.Address) && (wasStopped || a.tracker.IsDoomed()) || wasStopped && (e.Address == "" || a.abandoned[e.Address] || strings.Contains(e.Summary+e.Detail, "context canceled"))
	})
}

var gerunds = map[string]string{"create": "creating", "update": "changing", "delete": "deleting", "read": "reading"}

func (a *application) nameOf(address string) string {
	if c := a.objects[address]; c != nil {
		return a.prefix + c.Object().String()
	}
	if r := a.proposal.releaseAt(address); r != nil {
		return a.prefix + r.String()
	}
	return a.prefix + diag.Line(address)
}

func (a *application) follow(ctx context.Context, event cli.Event) {
	address, action := event.Hook.Resource.Addr, event.Hook.Action
	if isGate(address) || gerunds[action] == "" {
		return
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	c := a.objects[address]
	switch event.Type {
	case cli.Started:
		a.underWay[address] = &step{action: action, since: time.Now(), reported: time.Now(), release: a.proposal.releaseAt(address)}
		if delete(a.ended, address); c == nil && a.underWay[address].release == nil {
			a.underWay[address].done = a.command.rollouts.Busy()
		} else if c != nil && action == "delete" {
			go a.proposal.releaseClaim(ctx, c)
		}
	case cli.Errored, cli.Completed:
		if s := a.underWay[address]; s != nil && s.done != nil {
			s.done()
		}
		delete(a.underWay, address)
		if a.ended[address] = event.Type == cli.Completed; event.Type == cli.Errored {
			a.tracker.Doom()
			return
		}
		if action != "delete" && a.proposal.releaseAt(address) != nil {
			a.tracker.Installed(address)
		}
		isWorkload := action != "delete" && a.tracker.Sent(address, event.Hook.IDValue)
		if a.shown[address] {
			if a.command.rollouts.Progress(); !isWorkload {
				a.command.show(a.nameOf(address), strings.TrimSuffix(gerunds[action], "ing")+"ed", false)
			}
		}
	}
}

// mayCutShort leaves Helm alone unless its own wait is in vain, since it may be in the middle of a migration.
func (a *application) mayCutShort(address string, r *releases.Release) bool {
	return r == nil || !r.RollsBack() && a.tracker.HasFailed(address)
}

// supervise mentions long steps, and stops Terraform after Ctrl-C, or when it only waits for what will not come.
// It gives up a step only in Kubernetes, where the next deploy finds what that has left.
func (a *application) supervise(ctx, running context.Context, stop func(), abandon chan struct{}) (late error) {
	var stopped time.Time
	for ticker := time.Tick(25 * time.Millisecond); !a.hasReturned.Load(); <-ticker {
		a.mutex.Lock()
		onlyWaits := len(a.underWay) > 0
		for address, s := range a.underWay {
			age := time.Since(s.since)
			onlyWaits = onlyWaits && s.done == nil && age > instant && a.mayCutShort(address, s.release)
			if age > instant && s.action != "delete" && !a.proposal.standIn.takenOver[updates.WithoutKeys(address)] && a.tracker.Awaited(address) {
				continue
			}
			if time.Since(s.reported) > reportEvery {
				s.reported = time.Now()
				a.command.show(a.nameOf(address), fmt.Sprintf("still %s, after %s", gerunds[s.action], age.Round(time.Second)), true)
			}
			if timeout := a.command.Timeout; timeout > 0 && age > timeout && a.objects[address] != nil && late == nil {
				late = fmt.Errorf("the provider is still %s %s, after %s; --timeout allows more", gerunds[s.action], a.objects[address].Object(), timeout)
				a.tracker.Doom()
			}
		}
		// Once Terraform has taken in the interrupt, it begins nothing that needs a provider.
		if onlyWaits && a.abandoned == nil && running.Err() != nil && time.Since(stopped) > time.Second {
			a.abandoned = map[string]bool{}
			for address := range a.underWay {
				a.abandoned[address] = true
			}
			close(abandon)
		}
		a.mutex.Unlock()
		if running.Err() == nil && (ctx.Err() != nil || onlyWaits && a.tracker.IsDoomed()) {
			stop()
			if stopped = time.Now(); ctx.Err() != nil {
				a.print("Stopping, once Terraform has finished what it has begun.")
			}
			a.gates.close()
		}
	}
	return late
}
