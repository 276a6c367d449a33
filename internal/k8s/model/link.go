package model

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// Verb says what an object does with one that it names or selects.
type Verb string

// The verbs of the table of references.
const (
	Aggregates Verb = "aggregates"
	Allows     Verb = "allows"
	BelongsTo  Verb = "belongs to"
	Binds      Verb = "binds"
	Grants     Verb = "grants"
	GrantsTo   Verb = "grants to"
	LivesIn    Verb = "lives in"
	Mounts     Verb = "mounts"
	Protects   Verb = "protects"
	PullsWith  Verb = "pulls with"
	Reads      Verb = "reads"
	RoutesTo   Verb = "routes to"
	RunsAs     Verb = "runs as"
	Scales     Verb = "scales"
	Scrapes    Verb = "scrapes"
	Selects    Verb = "selects"
	Uses       Verb = "uses"
	Watches    Verb = "looks at"
)

// Link is one field of an object that names or selects others.
type Link struct {
	From *Object
	Verb Verb
	// At is the name or the selector, and Holder what has it as a field, beside any key or port.
	At, Holder Value
	// Scope is where the other objects are.
	Scope Scope
	// Loose is set if it is usual for no such object to exist.
	Loose bool
	// HasNamespace is set if a field beside it may name another namespace.
	HasNamespace bool

	// A link by name has these. Target is nil if the app lacks the object. Sure is as for [App.Find].
	Name   Name
	Target *Object
	Sure   bool

	// Selector is nil for a link by name.
	Selector *Selector
	// BrokenBy names a rule that has found that the link cannot work as written.
	BrokenBy string
}

// Selected returns what a link by selector picks.
func (a *App) Selected(link *Link) *Selection { return a.Select(link.Scope, *link.Selector) }

// Optional reports whether a pod starts without the ConfigMap or Secret that a link names.
func (l *Link) Optional() Truth {
	if l.Verb != Reads && l.Verb != Mounts || l.Scope.Kind != ConfigMap && l.Scope.Kind != Secret {
		return No
	}
	return l.Holder.Get("optional").Is("true")
}

// Keys returns the keys that a pod reads from the ConfigMap or Secret that a link names.
func (l *Link) Keys() (keys []Value) {
	if l.Scope.Kind != ConfigMap && l.Scope.Kind != Secret {
		return nil
	}
	if l.Verb == Reads && !l.Holder.Get("key").IsAbsent() {
		keys = append(keys, l.Holder.Get("key"))
	}
	if l.Verb == Mounts {
		for item := range l.Holder.Get("items").Items() {
			keys = append(keys, item.Get("key"))
		}
	}
	return keys
}

// WholeVolume returns the name of the volume that a link's ConfigMap or Secret fills alone, or an absent value.
func (l *Link) WholeVolume() Value {
	if l.Verb != Mounts || l.Scope.Kind != ConfigMap && l.Scope.Kind != Secret {
		return Value{}
	}
	if list, _ := l.Holder.Parent().Parent().Key(); list == "volumes" {
		return Value{l.Holder.Parent(), l.From}.Get("name")
	}
	return Value{}
}

// A branch is the table of references as a tree, so that a body is walked once and only where it is set.
type branch struct {
	field string
	list  bool
	rows  []reference
	next  []*branch
}

var trees = sync.OnceValue(func() map[Kind]*branch {
	trees := map[Kind]*branch{}
	table := references()
	maps.Copy(table, customReferences())
	for kind, rows := range table {
		trees[kind] = &branch{}
		for _, row := range rows {
			trees[kind].add(row)
		}
	}
	return trees
})

func (b *branch) add(row reference) {
	for step := range strings.SplitSeq(row.path, ".") {
		field, list := strings.CutSuffix(step, "[]")
		i := slices.IndexFunc(b.next, func(next *branch) bool { return next.field == field })
		if i < 0 {
			i, b.next = len(b.next), append(b.next, &branch{field: field, list: list})
		}
		b = b.next[i]
	}
	b.rows = append(b.rows, row)
}

func (a *App) link(o *Object) {
	a.walk(trees()[everyKind], o.Root())
	if tree := trees()[o.Kind]; tree != nil {
		a.walk(tree, o.Root())
	}
}

func (a *App) walk(b *branch, holder Value) {
	if !holder.HasKeys() {
		return
	}
	for _, next := range b.next {
		value := Value{holder.Lookup(next.field), holder.object}
		if value.IsAbsent() {
			continue
		}
		if _, known := value.Node.Key(); !known { // It only may be the field.
			continue
		}
		if !next.list {
			a.visit(next, holder, value)
			continue
		}
		for item := range value.Items() {
			a.visit(next, holder, item)
		}
	}
}

func (a *App) visit(b *branch, holder, value Value) {
	for i := range b.rows {
		if row := &b.rows[i]; row.key == "" {
			a.follow(row, holder, value)
		} else if !value.IsUnknown() {
			a.follow(row, value, value.Key(row.key))
		}
	}
	a.walk(b, value)
}

func (a *App) follow(row *reference, holder, at Value) {
	from, kind := at.object, row.kind
	if row.kindOf != nil {
		kind = row.kindOf(holder)
	}
	name := nameOf(at.Node)
	if kind.Name == "" || row.form == byName && name == "" {
		return
	}
	link := &Link{From: from, Verb: row.verb, At: at, Holder: holder, Scope: from.Scope(kind), Loose: row.loose, HasNamespace: row.namespace != nil}
	if declared := a.kinds[kind]; kind.ClusterWide() || kind != Workloads && len(declared) > 0 && declared[0].Namespace == "" {
		link.Scope.Namespace = ""
	} else if row.namespace != nil {
		if namespace := row.namespace(holder); namespace != "" {
			link.Scope.Namespace = namespace
		}
	}
	switch row.form {
	case byName:
		link.Name = name
		if link.Target, link.Sure = a.Find(link.Scope, name); link.Target != nil {
			link.Target.Users = append(link.Target.Users, link)
		}
	case byLabels:
		link.Selector = &Selector{}
		if link.Selector.requireLabels(kind, at); len(link.Selector.Requirements) == 0 && !link.Selector.Partial {
			return // Unlike an empty label selector, an empty map picks nothing.
		}
	case bySelector:
		link.Selector = &Selector{}
		link.Selector.requireLabels(kind, at.Get("matchLabels"))
		link.Selector.requireExpressions(kind, at.Get("matchExpressions"))
	}
	from.Links = append(from.Links, link)
}
