package model

import (
	"maps"
	"slices"
	"strings"
)

// Selector is a label selector.
type Selector struct {
	Requirements []Requirement
	// Partial is set if there are further requirements, which cannot be judged before the apply.
	Partial bool
}

// Requirement is one condition of a selector. An entry of matchLabels has the operator In.
type Requirement struct {
	Key, Operator string
	Values        []Name
	At            Value
}

// addedToPods reports whether a controller of Kubernetes, or a common one, gives pods the label.
func addedToPods(key string) bool {
	switch key {
	case "controller-revision-hash", "controller-uid", "job-name", "pod-template-generation", "pod-template-hash", "rollouts-pod-template-hash":
		return true
	}
	prefix, _, _ := strings.Cut(key, "/")
	return prefix != "app.kubernetes.io" && strings.HasSuffix(prefix, ".kubernetes.io") ||
		strings.HasSuffix(prefix, "istio.io") || strings.HasSuffix(prefix, "linkerd.io")
}

func (s *Selector) require(kind Kind, r Requirement) {
	if kind == Workloads && addedToPods(r.Key) {
		s.Partial = true
		return
	}
	s.Requirements = append(s.Requirements, r)
}

func (s *Selector) requireLabels(kind Kind, labels Value) {
	keys, all := labels.Keys()
	s.Partial = s.Partial || !all
	for _, key := range keys {
		value := labels.Key(key)
		s.require(kind, Requirement{key, "In", []Name{nameOf(value.Node)}, value})
	}
}

func (s *Selector) requireExpressions(kind Kind, expressions Value) {
	for expression := range expressions.Items() {
		r := Requirement{Key: expression.Get("key").Text(), Operator: expression.Get("operator").Text(), At: expression}
		for value := range expression.Get("values").Items() {
			r.Values = append(r.Values, nameOf(value.Node))
		}
		if r.Key == "" || r.Operator == "" {
			s.Partial = true
			continue
		}
		s.require(kind, r)
	}
}

// labelSet is the labels by which selectors see an object.
type labelSet struct {
	object *Object
	values map[string]Name
	// partial is set if there may be further keys.
	partial bool
}

func labelsOf(o *Object, kind Kind) *labelSet {
	labels := o.Labels(kind)
	keys, all := labels.Keys()
	set := &labelSet{o, make(map[string]Name, len(keys)), !all}
	for _, key := range keys {
		set.values[key] = nameOf(labels.Lookup(key))
	}
	if kind == Namespace {
		set.values["kubernetes.io/metadata.name"] = o.Name
	}
	return set
}

// Labels returns the labels that a selector of a kind looks at.
func (o *Object) Labels(kind Kind) Value {
	if kind == Workloads {
		return o.Pod("metadata.labels")
	}
	return o.Get("metadata.labels")
}

func (r Requirement) matches(labels *labelSet) Truth {
	value, has := labels.values[r.Key]
	if !has && labels.partial {
		return Maybe
	}
	in := truth(has)
	if has && (r.Operator == "In" || r.Operator == "NotIn") {
		in = No
		for _, wanted := range r.Values {
			switch {
			case wanted == value && value != unknownMark:
				in = Yes
			case !wanted.Known() || !value.Known():
				in = max(in, Maybe)
			}
		}
	}
	if r.Operator == "NotIn" || r.Operator == "DoesNotExist" {
		return Yes - in
	}
	return in
}

func (s Selector) matches(labels *labelSet) Truth {
	match := Yes
	for _, r := range s.Requirements {
		match = min(match, r.matches(labels))
	}
	return match
}

// Matches reports whether the selector picks an object as one of a kind.
func (s Selector) Matches(o *Object, kind Kind) Truth {
	if s.Partial {
		return min(Maybe, s.matches(labelsOf(o, kind)))
	}
	return s.matches(labelsOf(o, kind))
}

// Selection is what a selector picks. Equal selectors share one.
type Selection struct {
	// Objects meet every requirement that can be judged.
	Objects []*Object
	// Sure says that nothing unknown, repeated or faulty could add to Objects, or take from them.
	Sure bool
}

type labelIndex struct {
	all []*labelSet
	// byValue has each object under each label's key and value, under Any, and under unnamed if the value is unknown.
	byValue    map[string]map[Name][]*labelSet
	partial    bool
	selections map[string]*Selection
}

func (g *Group) index() *labelIndex {
	if g.labels != nil {
		return g.labels
	}
	index := &labelIndex{byValue: map[string]map[Name][]*labelSet{}, selections: map[string]*Selection{}}
	for _, o := range g.Objects {
		labels := labelsOf(o, g.kind)
		index.all, index.partial = append(index.all, labels), index.partial || labels.partial
		for key, value := range labels.values {
			values := index.byValue[key]
			if values == nil {
				values = map[Name][]*labelSet{}
				index.byValue[key] = values
			}
			values[value], values[Any] = append(values[value], labels), append(values[Any], labels)
			if !value.Known() {
				values[unnamed] = append(values[unnamed], labels)
			}
		}
	}
	g.labels = index
	return index
}

// LabelKeys returns the keys of the group's labels, in order.
func (g *Group) LabelKeys() []string { return slices.Sorted(maps.Keys(g.index().byValue)) }

// LabelValues returns the known values that the group has for a key, in order.
func (g *Group) LabelValues(key string) (values []string) {
	for value := range g.index().byValue[key] {
		if value.Known() && !strings.HasPrefix(string(value), Any) {
			values = append(values, string(value))
		}
	}
	slices.Sort(values)
	return values
}

// Select returns the group's objects that a selector picks.
func (g *Group) Select(s Selector) *Selection {
	if g == nil || s.Partial && len(s.Requirements) == 0 {
		return &Selection{Sure: !s.Partial}
	}
	index, signature := g.index(), s.signature()
	if selection := index.selections[signature]; selection != nil {
		return selection
	}
	selection := &Selection{Sure: !s.Partial && !index.partial && s.known()}
	likely, possible := index.candidates(s)
	for _, labels := range likely {
		match := s.matches(labels)
		if match == Yes {
			selection.Objects = append(selection.Objects, labels.object)
		}
		if match == Maybe || match == Yes && !labels.object.Settled {
			selection.Sure = false
		}
	}
	selection.Sure = selection.Sure && !slices.ContainsFunc(possible, func(labels *labelSet) bool { return s.matches(labels) != No })
	index.selections[signature] = selection
	return selection
}

// candidates returns the objects that meet the narrowest requirement, and those that may.
func (index *labelIndex) candidates(s Selector) (likely, possible []*labelSet) {
	var narrowest []Name
	var values map[Name][]*labelSet
	least := len(index.all)
	for _, r := range s.Requirements {
		wanted, size := r.Values, len(index.byValue[r.Key][unnamed])
		switch r.Operator {
		case "In":
		case "Exists":
			wanted, size = []Name{Any}, 0
		default:
			continue
		}
		for _, value := range wanted {
			size += len(index.byValue[r.Key][value])
		}
		if size < least || size == least && narrowest == nil {
			narrowest, values, least = wanted, index.byValue[r.Key], size
		}
	}
	if narrowest == nil {
		return index.all, nil
	}
	for _, value := range slices.Compact(slices.Sorted(slices.Values(narrowest))) {
		likely = append(likely, values[value]...)
	}
	return likely, values[unnamed]
}

func (s Selector) known() bool {
	return !slices.ContainsFunc(s.Requirements, func(r Requirement) bool {
		return slices.ContainsFunc(r.Values, func(value Name) bool { return !value.Known() })
	})
}

func (s Selector) signature() string {
	var signature strings.Builder
	if s.Partial {
		signature.WriteString(Any)
	}
	for _, r := range s.Requirements {
		signature.WriteString("\x02" + r.Key + "\x03" + r.Operator)
		for _, value := range r.Values {
			signature.WriteString("\x03" + string(value))
		}
	}
	return signature.String()
}

// Select returns what a selector picks in a scope's own stack, or else in the others.
func (a *App) Select(scope Scope, s Selector) *Selection {
	selection := a.In(scope).Select(s)
	if len(selection.Objects) == 0 && selection.Sure && scope.Namespace.Known() {
		selection = a.In(scope.AnyStack()).Select(s)
	}
	strays := a.Unplaced(scope).Select(s)
	if selection.Sure && (!scope.Namespace.Known() || !s.known() || a.MayHideIn(scope) || !strays.Sure || len(strays.Objects) > 0) {
		return &Selection{Objects: selection.Objects}
	}
	return selection
}
