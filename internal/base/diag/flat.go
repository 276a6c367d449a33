package diag

// flat is the shape of tf.Problem, the form in which programs have been promised findings.
type flat = struct {
	Rule, Construct, Source, Field, Value, Message, Remedy, Suggestion string

	Warning bool
}

// Flatten returns findings as tf.Problem values, for the public packages that hand them out.
func Flatten[Problem ~flat](findings []Finding) []*Problem {
	problems := make([]*Problem, len(findings))
	for i, f := range findings {
		problems[i] = &Problem{f.Rule, f.Subject, f.Position.String(), f.Path, f.Value, f.Message, f.Advice(), f.Suggestion, f.Severity != Error}
	}
	return problems
}
