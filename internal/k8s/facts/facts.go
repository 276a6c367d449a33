// Package facts forwards to package fields, for the rules that do not yet import it.
package facts

import "github.com/kubesynth/kubesynth/internal/k8s/fields"

// These are the functions and tables of the same names in package fields.
var (
	Kind          = fields.Kind
	Below         = fields.Below
	Enums         = fields.Enums
	MetricSources = fields.MetricSources
	ScalingRules  = fields.ScalingRules
	Webhooks      = fields.Webhooks
)
