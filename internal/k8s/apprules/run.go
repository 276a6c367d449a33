package apprules

import (
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// A run is one check of an app.
type run struct {
	*model.App
	rule     *rule
	findings []Finding

	external  map[inspect.External]bool
	spellings memo[spellingKey, spellings]
	made      memo[model.Scope, map[string]bool]
	selected  memo[selectors, map[*model.Object]*model.Object]
	keys      memo[*model.Object, []string]
	limits    memo[model.Scope, *limits]
	unserved  memo[model.Scope, map[port]*model.Object]
	ports     memo[*model.Selection, *podPorts]
}

// A memo keeps what many objects ask for, so that time stays linear.
type memo[K comparable, V any] map[K]V

func (m *memo[K, V]) get(key K, compute func() V) V {
	value, known := (*m)[key]
	if !known {
		if *m == nil {
			*m = memo[K, V]{}
		}
		value = compute()
		(*m)[key] = value
	}
	return value
}

// A report is a finding in the making.
type report struct {
	run        *run
	value      model.Value
	others     []model.Value
	suggestion string
	link       *model.Link
}

// at starts a finding about a value. Its message continues a sentence that starts with the field and the value.
func (r *run) at(value model.Value) report { return report{run: r, value: value} }

// see adds the places in other objects that the finding rests on.
func (p report) see(others ...model.Value) report {
	p.others = slices.Concat(p.others, others)
	return p
}

func (p report) suggest(text string) report {
	p.suggestion = text
	return p
}

// breaks says that a link cannot work as written.
func (p report) breaks(link *model.Link) report {
	p.link = link
	return p
}

func (p report) warn(message, remedy string) { p.add(diag.Warning, message, remedy) }

// refuse reports an error. It only warns if the finding rests on another stack, which may be for
// another cluster, or is about a workload that asks for no pod.
func (p report) refuse(message, remedy string) {
	o := p.value.Object()
	if isIdle(o) || slices.ContainsFunc(p.others, func(other model.Value) bool { return other.Object().Stack != o.Stack }) {
		p.warn(message, remedy)
		return
	}
	p.add(diag.Error, message, remedy)
}

// isIdle reports whether a workload is scaled to nothing, or suspended.
func isIdle(o *model.Object) bool {
	if o.Kind == model.Job || o.Kind == model.CronJob {
		return o.Get("spec.suspend").Is("true") == model.Yes
	}
	return slices.Contains(scalable, o.Kind) && o.Get("spec.replicas").Is("0") == model.Yes
}

func (p report) add(severity diag.Severity, message, remedy string) {
	r, o := p.run, p.value.Object()
	if !o.Settled {
		return
	}
	finding := p.value.Place(diag.Finding{Severity: severity, Rule: r.rule.name, Subject: o.Subject, Message: message, Suggestion: p.suggestion, Remedy: remedy})
	isInDoubt := o.Doubtful
	for _, other := range p.others {
		if !other.Object().Settled {
			return
		}
		isInDoubt = isInDoubt || other.Object().Doubtful
		if _, at := other.Locate(); at != (diag.Position{}) && !slices.Contains(finding.Related, at) {
			finding.Related = append(finding.Related, at)
		}
	}
	if isInDoubt {
		finding.Severity = diag.Notice
	}
	r.findings = append(r.findings, Finding{finding, o, p.link})
}

func nameField(o *model.Object) model.Value { return o.Get("metadata.name") }

// linkOf returns an object's first link with a verb, or nil.
func linkOf(o *model.Object, verb model.Verb) *model.Link {
	for _, link := range o.Links {
		if link.Verb == verb {
			return link
		}
	}
	return nil
}

// governing returns the scope of the objects of a kind that hold for a workload's namespace: those
// of its own stack, or else those of all stacks.
func (r *run) governing(o *model.Object, kind model.Kind) model.Scope {
	scope := o.Scope(kind)
	if r.In(scope) == nil {
		return scope.AnyStack()
	}
	return scope
}

// inOneStack reports whether a group's objects certainly exist together.
func inOneStack(group *model.Group) bool {
	return !slices.ContainsFunc(group.Objects, func(o *model.Object) bool { return o.Stack != group.Objects[0].Stack })
}
