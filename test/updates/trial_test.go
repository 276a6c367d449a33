package updates

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/stretchr/testify/require"

	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// This file creates objects, and tries one edit on one.

// A deployed is an object in the cluster, with Terraform's state of it.
type deployed struct {
	name, address, uid string
	state              state
}

// A creation is what came of creating an object from a config.
type creation struct {
	live object
	err  error
	// spare is an object of that config that no trial is using, or nil.
	spare *deployed
}

var objectsNamed atomic.Int64

func named(config object, name string) (renamed object) {
	_ = json.Unmarshal([]byte(strings.ReplaceAll(asJSON(config), unique, name)), &renamed)
	return renamed
}

// created returns what a create from a config gives. It asks once.
func (s *sweep) created(config object) *creation {
	key := asJSON(config)
	if s.creations[key] == nil {
		made := &creation{}
		s.creations[key] = made
		if made.err = s.provider.validate(s.root, config); made.err != nil {
			return made
		}
		var d *deployed
		if d, made.err = s.deploy(config); made.err == nil {
			made.live = s.observe(d)
			s.release(d, config)
		}
	}
	return s.creations[key]
}

func (s *sweep) deploy(config object) (*deployed, error) {
	d := &deployed{name: fmt.Sprintf("n%07d", objectsNamed.Add(1))}
	made, err := s.provider.plan(s.root, state{}, named(config, d.name))
	if err != nil || s.onlyPlans {
		d.state.value = asApplied(made.planned.value)
		return d, err
	}
	if d.state, err = s.provider.apply(made); err != nil {
		return nil, err
	}
	metadata := items(d.state.value["metadata"])
	if len(metadata) == 0 || metadata[0]["name"] == "" {
		return nil, errors.New("the provider loses the object that it has created")
	}
	d.address = address(s.root.name, metadata[0])
	return d, nil
}

// asApplied makes a state of a planned create.
func asApplied(planned object) (applied object) {
	_ = json.Unmarshal([]byte(strings.ReplaceAll(asJSON(planned), `"unknown value"`, "null")), &applied)
	return with(applied, "id", "planned")
}

func (*unknown) MarshalJSON() ([]byte, error) { return []byte(`"unknown value"`), nil }

func (s *sweep) observe(d *deployed) (live object) {
	if !s.onlyPlans {
		d.uid, live = observe(s.t, s.provider.cluster, d.address, d.name)
	}
	return live
}

// take returns an object of a valid config.
func (s *sweep) take(config object) *deployed {
	made := s.created(config)
	d := made.spare
	if made.spare = nil; d == nil {
		var err error
		d, err = s.deploy(config)
		require.NoError(s.t, err)
		s.observe(d)
	}
	return d
}

// release ends the use of an object. If it is still as a config makes it, the next trial may have it.
func (s *sweep) release(d *deployed, config object) {
	if s.root.name == "kubernetes_service_v1" { // It may hold an address or a port that the next one asks for.
		s.provider.cluster.Do(s.t, http.MethodDelete, d.address, nil)
	} else if config != nil {
		s.created(config).spare = d
	}
}

// A trial is an edit with its outcome.
type trial struct {
	Outcome fields.Outcome
	// Detail is the error, or how the object differs from a new one.
	Detail string `json:",omitempty"`
	// Before and After are the pod specs, where the edit is one to repeat in other workloads.
	Before, After object `json:",omitempty"`
	// untouched is set if the object did not change at all.
	untouched bool
	forcing   [][]any
}

// try deploys one valid config and applies another, which differs in a field.
func (s *sweep) try(f *field, before, after object) trial {
	had, want := s.created(before).live, s.created(after).live
	d, becomes := s.take(before), before
	defer func() { s.release(d, becomes) }()

	made, err := s.provider.plan(s.root, d.state, named(after, d.name))
	switch {
	case err != nil:
		return trial{Outcome: fields.Refused, Detail: err.Error()}
	case made.forcing != nil:
		return trial{Outcome: f.forcedBy(made.forcing), forcing: made.forcing}
	case s.onlyPlans:
		return trial{}
	}
	got := had
	if !made.empty {
		becomes = nil
		uid := d.uid
		if d.state, err = s.provider.apply(made); err != nil {
			return trial{Outcome: fields.Refused, Detail: strings.ReplaceAll(err.Error(), d.name, unique)}
		}
		if got = s.observe(d); d.uid != uid {
			return trial{Outcome: fields.Replaces}
		}
	}
	tried := trial{Outcome: fields.InPlace, Detail: strings.Join(differences("", got, want), "; "), untouched: reflect.DeepEqual(got, had)}
	switch matters := !f.same(had, want); {
	case matters && tried.Detail == "":
		becomes = after
	case matters && f.same(got, want):
	case !made.empty && !s.settled(d, after):
		tried.Outcome = fields.Ignored
	case matters:
		tried.Outcome = fields.Stays
	}
	return tried
}

// forcedBy returns the outcome of an edit whose plan is a replacement. If only optional fields
// inside a block force that, another block might not.
func (f *field) forcedBy(paths [][]any) fields.Outcome {
	for _, path := range paths {
		at, inside, optional := f.root(), false, false
		for _, step := range path {
			if index := slices.IndexFunc(at.children, func(child *field) bool { return child.name == step }); index >= 0 {
				inside = inside || at == f
				at = at.children[index]
				optional = optional || inside && !at.required
			}
		}
		if !optional {
			return fields.Replaces
		}
	}
	return fields.Varies
}

// forcing returns the paths that force a replacement in the plan from a valid config to any other.
func (s *sweep) forcing(before, after object) [][]any {
	d := s.take(before)
	defer s.release(d, before)
	made, _ := s.provider.plan(s.root, d.state, named(after, d.name))
	return made.forcing
}

// settled reports whether the next plan is empty.
func (s *sweep) settled(d *deployed, config object) bool {
	refreshed, err := s.provider.refresh(s.root, d.state)
	require.NoError(s.t, err)
	next, err := s.provider.plan(s.root, refreshed, named(config, d.name))
	return err == nil && next.empty
}
