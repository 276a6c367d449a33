package manifest

import (
	"cmp"
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/tf"
)

// CheckOptions are what tf.DisableRules and policy.External say in a program.
type CheckOptions struct {
	Disable  []string
	External []External
}

// External is an object that something other than the input makes. An empty Namespace stands for any, or none.
type External = inspect.External

// Check runs the rules of a synth on the objects as they are now, without Node.js. It returns
// errors and warnings, in the order of their files and lines.
func (s *Set) Check(options CheckOptions) tf.Problems {
	settings := inspect.Settings{{Disable: options.Disable}}
	for _, external := range options.External {
		settings = append(settings, inspect.Setting{External: &external})
	}
	findings := settings.Idle(settings[0])
	resources := make([]*inspect.Resource, len(s.Objects))
	for i, o := range s.Objects {
		resources[i] = o.resource()
		own := resources[i].Judge(settings)
		if resources[i].Faulty || o.origin == nil {
			continue
		}
		for _, mended := range settings.Apply("", o.origin.Mended()...) {
			if mended.Subject = o.String(); !slices.ContainsFunc(own, func(other diag.Finding) bool { return other.Path == mended.Path }) {
				findings = append(findings, mended)
			}
		}
	}
	findings = append(inspect.Run(resources, settings), findings...)
	slices.SortStableFunc(findings, func(a, b diag.Finding) int {
		return cmp.Or(cmp.Compare(a.Position.File, b.Position.File), cmp.Compare(a.Position.Line, b.Position.Line))
	})
	return diag.Flatten[tf.Problem](findings)
}

func (o *Object) resource() *inspect.Resource {
	config := tree.Build(o.Config)
	if o.origin != nil {
		config.SetOrigin(o.origin.OfConfig())
	}
	r := inspect.Alone(config, o.rules()...)
	r.Subject, r.Type, r.IgnoreChanges = o.String(), o.Type, ignoredChanges(o.Config)
	return r
}
