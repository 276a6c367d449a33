package crd

import (
	"fmt"

	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/k8s/custom"
)

// Version1 is named by every generated package, so that one from a later generator than this
// package fails to compile.
const Version1 = true

// Object is the type of the blank field that ties a generated config to its kind's schema.
// Programs have no need of it. Generated packages that users keep name it, so it only grows.
type Object[Kind interface{ Schema() string }] struct{}

// Presets returns the object's apiVersion and kind. Only the runtime calls it, once for each kind.
func (o Object[Kind]) Presets() map[string]string {
	version := o.version()
	return map[string]string{"apiVersion": version.APIVersion, "kind": version.Kind}
}

// RulesFor returns the check against the schema. Only the runtime calls it, once for each kind.
func (o Object[Kind]) RulesFor(string) []*check.Rule {
	return []*check.Rule{{Check: o.version().Report}}
}

func (Object[Kind]) version() *custom.Version {
	var kind Kind
	version, err := custom.ParseVersion(kind.Schema())
	if err != nil {
		panic(fmt.Errorf("%T: %w; run kubesynth generate crd again", kind, err))
	}
	return version
}
