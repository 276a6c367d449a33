package model

// Scope picks objects. Stack and Namespace may be [Any].
type Scope struct {
	Cluster, Stack string
	Namespace      Name
	Kind           Kind
}

// Scope returns the scope of a kind's objects in the same stack and namespace.
func (o *Object) Scope(kind Kind) Scope {
	if kind.ClusterWide() {
		return Scope{o.Cluster, o.Stack, "", kind}
	}
	return Scope{o.Cluster, o.Stack, o.Namespace, kind}
}

// AnyStack widens the scope to all stacks.
func (s Scope) AnyStack() Scope {
	s.Stack = Any
	return s
}

// AnyNamespace widens the scope to all namespaces.
func (s Scope) AnyNamespace() Scope {
	s.Namespace = Any
	return s
}

// Group is the objects of one scope.
type Group struct {
	Objects []*Object

	kind   Kind
	named  map[Name][]*Object
	labels *labelIndex
}

// unplaced is the namespace of the group of all objects whose namespace is unknown.
const unplaced = Any + unknownMark

// unnamed is the name under which a group has all its objects whose name is unknown.
const unnamed = unplaced

// In returns the objects of a scope. It returns nil, which is an empty group, if there are none.
func (a *App) In(scope Scope) *Group {
	objects := a.kinds[scope.Kind]
	if len(objects) == 0 {
		return nil
	}
	if !a.grouped[scope.Kind] {
		a.grouped[scope.Kind] = true
		for _, o := range objects {
			for _, stack := range [...]string{o.Stack, Any} {
				a.add(Scope{o.Cluster, stack, o.Namespace, scope.Kind}, o)
				a.add(Scope{o.Cluster, stack, Any, scope.Kind}, o)
				if !o.Namespace.Known() {
					a.add(Scope{o.Cluster, stack, unplaced, scope.Kind}, o)
				}
			}
		}
	}
	return a.groups[scope]
}

func (a *App) add(scope Scope, o *Object) {
	group := a.groups[scope]
	if group == nil {
		group = &Group{kind: scope.Kind}
		a.groups[scope] = group
	}
	group.Objects = append(group.Objects, o)
}

// Unplaced returns the objects that may be in a scope, since their namespace is unknown.
func (a *App) Unplaced(scope Scope) *Group {
	scope.Namespace = unplaced
	return a.In(scope.AnyStack())
}

// MayHideIn reports whether a scope may have objects that are declared with an unknown kind.
func (a *App) MayHideIn(scope Scope) bool {
	scope.Kind = Kind{}
	return a.In(scope.AnyStack()) != nil || a.Unplaced(scope) != nil
}

// Named returns the group's objects of one name.
func (g *Group) Named(name Name) []*Object {
	if g == nil {
		return nil
	}
	if g.named == nil {
		g.named = make(map[Name][]*Object, len(g.Objects))
		for _, o := range g.Objects {
			g.named[o.Name] = append(g.named[o.Name], o)
			if !o.Name.Known() {
				g.named[unnamed] = append(g.named[unnamed], o)
			}
		}
	}
	return g.named[name]
}

// Find returns the object of a name, or nil. It looks in other stacks only if the scope's own has
// none, since two stacks may be two copies of one app. sure says that nothing unknown, repeated,
// faulty or declared twice could change the answer.
func (a *App) Find(scope Scope, name Name) (found *Object, sure bool) {
	known := name.Known() && scope.Namespace.Known()
	if name == unknownMark || scope.Namespace == unknownMark {
		return nil, false
	}
	objects := a.In(scope).Named(name)
	if len(objects) == 0 && known {
		objects = a.In(scope.AnyStack()).Named(name)
	}
	if len(objects) > 0 {
		return objects[0], known && len(objects) == 1 && objects[0].Settled
	}
	here, anywhere := a.In(scope.AnyStack()), a.Unplaced(scope)
	return nil, known && !a.MayHideIn(scope) && here.Named(unnamed) == nil && anywhere.Named(name) == nil && anywhere.Named(unnamed) == nil
}
