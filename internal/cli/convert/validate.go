package convert

import (
	"errors"

	"github.com/kubesynth/kubesynth/manifest"
	"github.com/kubesynth/kubesynth/tf"
)

// Validate returns every problem that would stop a synth, each with the place of its object.
func Validate(set *manifest.Set) error {
	var faults []error
	for _, o := range set.Objects {
		problems, _ := errors.AsType[tf.Problems](o.Config.Validate())
		for _, problem := range problems {
			faults = append(faults, &manifest.Error{Place: o.Place, Object: o.String(), Message: problem.Error()})
		}
	}
	return errors.Join(faults...)
}
