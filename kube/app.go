package kube

import (
	"slices"

	"github.com/kubesynth/kubesynth/internal/core/bridge"
	"github.com/kubesynth/kubesynth/internal/core/synthesis"
)

// An app has what the calls have recorded in all stacks of a cdktf app. Configs are built from that when they are read.
type app struct {
	*synthesis.App
	objects   []*object
	workloads []*workload
	parties   []*party
	routes    []route
	// namespaces are by name, and services by host. Stacks for two clusters may share either.
	namespaces map[string][]*namespace
	services   map[string][]*service

	// isAwaited is set while the bridge knows of a change, and isSettling while changes are the app's own.
	isAwaited, isSettling bool
}

func appOf(core *synthesis.App) *app {
	defer lock()()
	if handles.apps[core] == nil {
		if handles.apps == nil {
			handles.apps = map[*synthesis.App]*app{}
		}
		handles.apps[core] = &app{App: core, namespaces: map[string][]*namespace{}, services: map[string][]*service{}}
	}
	return handles.apps[core]
}

// touch follows each call that records something.
func (a *app) touch() {
	if !a.isAwaited && !a.isSettling {
		a.isAwaited = true
		bridge.Await(a)
	}
}

// Build is for the bridge.
func (a *app) Build() {
	defer lock()()
	if a.isAwaited && !a.isSettling {
		a.isAwaited = false
		a.buildChanged(func() {})
	}
}

// Settle is for the bridge.
func (a *app) Settle() {
	defer lock()()
	a.isAwaited, a.isSettling = false, true
	defer func() { a.isSettling = false }()
	for _, o := range a.objects { // Labels, selectors and isolation reach objects that no call has named.
		o.isChanged = true
	}
	a.buildChanged(a.limitTraffic)
	calls := a.calls()
	a.reportCuts(calls)
	a.order(calls)
	for _, w := range a.workloads {
		w.rollWithPullSecrets()
	}
}

// buildChanged builds workloads first, since an edit may give one the selector that the rest must have.
func (a *app) buildChanged(between func()) {
	const rounds = 3 // An edit may call a handle, which takes another round, in which it calls it again.
	for round := 0; round < rounds && slices.ContainsFunc(a.objects, func(o *object) bool { return o.isChanged }); round++ {
		for i := 0; i < len(a.workloads); i++ { //nolint:intrange // The list may grow.
			a.workloads[i].build()
		}
		between()
		for i := 0; i < len(a.objects); i++ { //nolint:intrange // As above.
			a.objects[i].build()
		}
	}
}
