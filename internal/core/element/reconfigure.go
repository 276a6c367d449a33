package element

import (
	"reflect"
	"slices"

	"github.com/kubesynth/kubesynth/internal/core/tree"
)

// KeepSetters makes what setters do from now on outlast Reconfigure.
func (e *Element) KeepSetters() { e.setters = new([]func()) }

func (p *Place) keep(value any) {
	setters := p.element.setters
	if setters == nil {
		return
	}
	if given := reflect.ValueOf(value); p.typ != nil && given.IsValid() && given.Type() == p.typ.Go {
		value = tree.Clone(given).Interface()
	}
	*setters = append(*setters, func() { p.set(value) })
}

// Reconfigure replaces the config with a copy of another, and repeats the setters. It follows KeepSetters.
func (e *Element) Reconfigure(config any) {
	e.config, e.keptEmpty = tree.Clone(reflect.ValueOf(config)), nil
	reported := slices.Clone(e.misuses)
	for _, set := range *e.setters {
		set()
	}
	e.misuses = reported
}
