package tf

import (
	"fmt"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
)

// Problem is one finding of one rule. *Problem is an error.
type Problem struct {
	// Rule is the stable name by which the rule can be turned off.
	Rule string
	// Construct is the construct's path. It is empty in a result of Validate.
	Construct string
	// Source is the file and line of the constructor call, or of the field in loaded YAML. It is empty in a result of Validate.
	Source string
	// Field is the Go field path in the config, such as Spec.Container[0].Image, or the path in loaded YAML.
	Field string
	// Value is the field's value as Go source. It is empty for a sensitive, unset or composite one.
	Value string
	// Message says what is wrong.
	Message string
	// Remedy says how to mend it.
	Remedy string
	// Suggestion is the allowed value that is closest to a misspelt one.
	Suggestion string
	// Warning is set when the config applies, but probably not as meant.
	Warning bool
}

func (p *Problem) Error() string {
	return diag.Finding{
		Rule: p.Rule, Position: diag.Position{File: p.Source}, Subject: p.Construct, Path: p.Field, Value: p.Value,
		Message: p.Message, Suggestion: p.Suggestion, Remedy: p.Remedy,
	}.String()
}

// Problems is the error that [Synth] and every Validate method return: every problem found, in the
// order of the constructs and their fields. Get it with errors.As.
type Problems []*Problem

func (ps Problems) Error() string {
	if len(ps) == 1 {
		return ps[0].Error()
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%d problems:", len(ps))
	for _, problem := range ps {
		out.WriteString("\n  " + problem.Error())
	}
	return out.String()
}

// Unwrap lets errors.As find the first *Problem.
func (ps Problems) Unwrap() []error {
	errs := make([]error, len(ps))
	for i, problem := range ps {
		errs[i] = problem
	}
	return errs
}
