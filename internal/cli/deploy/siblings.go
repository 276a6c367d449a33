package deploy

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubesynth/kubesynth/internal/cli/check"
	"github.com/kubesynth/kubesynth/internal/k8s/load/stacks"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
	"github.com/kubesynth/kubesynth/internal/terraform/state"
)

// A sibling is any stack of the app, whether or not the command has it.
type sibling struct {
	*stacks.Entry
	// folder is held while a stand-in has the place of the stack's file.
	folder sync.Mutex
}

// others answers, for one step of one stack, what the rest of the app declares and has.
type others struct {
	own   *stack
	views []*view
}

// A view reads a sibling no further than it is asked to.
type view struct {
	*sibling
	command       *command
	stack         *check.Stack
	configuration *configuration
	state         *state.State
	plan          *check.Plan
	// failure is why the state cannot be read, and planFailure why there is no plan.
	failure, planFailure error
}

// others leaves out the stacks that are being destroyed too.
func (s *stack) others() *others {
	o := &others{own: s}
	for _, entry := range s.command.app.Entries {
		if entry.ID != s.ID && (!s.edits.destroy || !slices.ContainsFunc(s.command.stacks, func(going *stack) bool { return going.ID == entry.ID })) {
			o.views = append(o.views, &view{sibling: s.command.siblings[entry.ID], command: s.command})
		}
	}
	return o
}

func (v *view) read(ctx context.Context) error {
	if v.state != nil || v.failure != nil {
		return v.failure
	}
	v.folder.Lock()
	defer v.folder.Unlock()
	if v.stack, v.failure = v.command.app.Peek(v.Entry); v.failure == nil {
		v.configuration, v.failure = readConfiguration(v.Entry)
	}
	if v.failure == nil {
		if v.state, v.failure = pullState(ctx, v.stack); v.failure != nil { // Its own apply may just have been writing it.
			v.state, v.failure = pullState(ctx, v.stack)
		}
	}
	return v.failure
}

// declarations returns those of the stack that are an object, and those that may turn out to be.
func (v *view) declarations(key model.Key) (certain, possible []*model.Object) {
	for _, o := range v.command.declared()[v.ID] {
		if o.Key == key {
			certain = append(certain, o)
		} else if !o.Known() && o.Name != "" && o.MayBe(key) {
			possible = append(possible, o)
		}
	}
	return certain, possible
}

// recordOf returns the one that has an object's name, or nil.
func (v *view) recordOf(key model.Key) (_ *state.Record, uid string) {
	for _, r := range v.state.Records {
		if ref, uid, isObject := refOf(r); isObject && ref.Key() == key {
			return r, uid
		}
	}
	return nil, ""
}

// isIn reports whether the stack's state is of an object's cluster. Stacks for two clusters often have the same names.
func (v *view) isIn(ctx context.Context, found *sighting) (is, known bool) {
	if r, uid := v.recordOf(found.ref.Key()); uid != "" {
		return uid == string(found.live.GetUID()), true
	} else if m := markOf(found.live); r != nil && m != nil {
		return m.Stack == v.ID || m.From == v.ID, true
	}
	const enough = 5 // Some may have gone since.
	doubts := 0
	for _, r := range v.state.Records {
		if ref, uid, _ := refOf(r); uid != "" && doubts < enough {
			if live, err := found.server.Get(ctx, ref); err == nil && string(live.GetUID()) == uid {
				return true, true
			} else if err == nil || apierrors.IsNotFound(err) {
				doubts++
			}
		}
	}
	return false, doubts > 0
}

// mayGain reports whether the stack has a block that may come to declare an object, under a name that only a plan tells.
func (v *view) mayGain(possible []*model.Object) bool {
	isNew := func(block string) bool {
		return !slices.ContainsFunc(v.state.Records, func(r *state.Record) bool { return blockOf(r.Block()) == block })
	}
	for name := range object(v.configuration.blocks["module"]) {
		if isNew("module." + name) {
			return true
		}
	}
	return slices.ContainsFunc(possible, func(o *model.Object) bool { return o.Repeated || isNew(o.Address) })
}

// plans reports whether the stack's own plan has an object.
func (v *view) plans(ctx context.Context, found *sighting) (bool, error) {
	if v.plan == nil && v.planFailure == nil {
		v.folder.Lock()
		file := filepath.Join(check.WorkDir, "sibling-plan")
		if v.planFailure = os.MkdirAll(filepath.Join(v.Dir, check.WorkDir), 0o700); v.planFailure == nil {
			v.plan, v.planFailure = v.stack.Plan(ctx, file, []string{"-lock=false"})
		}
		_ = os.Remove(filepath.Join(v.Dir, file)) // It holds secrets.
		v.folder.Unlock()
		if stopped, isStopped := errors.AsType[*check.Stopped](v.planFailure); isStopped && stopped.Plan != nil {
			v.plan, v.planFailure = stopped.Plan, nil
		}
	}
	return v.planFailure == nil && slices.ContainsFunc(v.plan.Changes, func(c *updates.Change) bool {
		if c.After == nil || c.IsPatch() || c.After.Key != found.ref.Key() {
			return false
		}
		server, err := v.plan.Clusters.Of(c.Provider)
		if err != nil {
			return true
		}
		live, err := server.Get(ctx, found.ref)
		return err == nil && live.GetUID() == found.live.GetUID() || err != nil && !apierrors.IsNotFound(err)
	}), v.planFailure
}

// heirOf returns the stack that declares an object which this one deletes, or "". With an error it is one that may.
func (o *others) heirOf(ctx context.Context, going *sighting) (heir string, doubt error) {
	key, m := going.ref.Key(), markOf(going.live)
	stillDeclared := o.own.edits.destroy && slices.ContainsFunc(o.own.command.declared()[o.own.ID], func(own *model.Object) bool { return own.Key == key })
	for _, v := range o.views {
		certain, possible := v.declarations(key)
		hasTaken := m != nil && m.Stack == v.ID
		if stillDeclared && !hasTaken || certain == nil && possible == nil && !hasTaken && !v.hasModules() {
			continue
		}
		if err := v.read(ctx); err != nil {
			if certain != nil || hasTaken {
				return v.ID, err
			}
			continue
		}
		if is, doubt := o.isHeir(ctx, v, going, hasTaken); is {
			return v.ID, doubt
		}
	}
	return "", nil
}

// isHeir is heirOf for one stack, which has been read.
func (o *others) isHeir(ctx context.Context, v *view, going *sighting, hasTaken bool) (is bool, doubt error) {
	certain, possible := v.declarations(going.ref.Key())
	record, _ := v.recordOf(going.ref.Key())
	switch isIn, known := v.isIn(ctx, going); {
	case known && !isIn, certain == nil && record == nil && !v.mayGain(possible):
		return false, nil
	case (certain != nil || record != nil && hasTaken) && (known || reflect.DeepEqual(providersOf(v.configuration), providersOf(o.own.configuration))):
		return true, nil
	}
	has, err := v.plans(ctx, going)
	if has || err != nil && certain != nil {
		return true, nil
	}
	return err != nil && possible != nil, err
}

func providersOf(c *configuration) any { return synthesized.Dig(c.blocks, "provider", "kubernetes") }

func (v *view) hasModules() bool {
	v.folder.Lock()
	defer v.folder.Unlock()
	if v.configuration == nil {
		v.configuration, _ = readConfiguration(v.Entry) // What cannot be read has none.
	}
	return v.configuration != nil && v.configuration.blocks["module"] != nil
}

// holderOf returns the stack whose state has an object that this one creates, or "", and whether that stack still declares it.
func (o *others) holderOf(ctx context.Context, found *sighting) (holder string, declares bool) {
	m := markOf(found.live)
	for _, v := range o.views {
		if m != nil && m.Stack != v.ID && m.From != v.ID || v.read(ctx) != nil {
			continue
		}
		record, _ := v.recordOf(found.ref.Key())
		if record == nil {
			continue
		}
		if isIn, known := v.isIn(ctx, found); known && !isIn || !known && !reflect.DeepEqual(providersOf(v.configuration), providersOf(o.own.configuration)) {
			continue
		}
		certain, possible := v.declarations(found.ref.Key())
		if declares = certain != nil; !declares && (record.Module != "" || slices.ContainsFunc(possible, func(o *model.Object) bool { return o.Address == record.Block() })) {
			has, err := v.plans(ctx, found)
			declares = has || err != nil
		}
		return v.ID, declares
	}
	return "", false
}
