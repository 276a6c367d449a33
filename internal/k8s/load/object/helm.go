package object

import (
	"slices"
	"strings"
	"unicode"
)

// A Release is one installation of a chart that we rendered.
type Release struct {
	Name string
	// Namespace is for the release's objects that name none.
	Namespace string
	// AwaitHooks makes the apply wait until each Job among the hooks has finished.
	AwaitHooks bool
}

func (o *Object) releaseNamespaceOr(namespace string) string {
	if o.Release != nil {
		return o.Release.Namespace
	}
	return namespace
}

// HookAnnotation lists the events of a release at which Helm creates an object.
const HookAnnotation = "helm.sh/hook"

// A Hook is the events in a HookAnnotation.
type Hook []string

var (
	applyEvents = []string{"pre-install", "post-install", "pre-upgrade", "post-upgrade"}
	otherEvents = []string{"pre-delete", "post-delete", "pre-rollback", "post-rollback", "test", "test-success", "test-failure"}
)

// ParseHook reads the annotation's value as Helm does.
func ParseHook(annotation string) Hook {
	return strings.FieldsFunc(strings.ToLower(annotation), func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

// Hook returns the object's events, which are none unless it is a hook.
func (o *Object) Hook() Hook { return ParseHook(o.Meta.Annotations[HookAnnotation]) }

// Has reports whether the hook has any of some events.
func (h Hook) Has(events ...string) bool {
	return slices.ContainsFunc(h, func(event string) bool { return slices.Contains(events, event) })
}

// Applies reports whether an install or an upgrade creates the object as a hook.
func (h Hook) Applies() bool { return h.Has(applyEvents...) }

// LeftOut reports whether only a test, a deletion or a rollback creates the object.
func (h Hook) LeftOut() bool { return h.Has(otherEvents...) && !h.Applies() }

func (h Hook) String() string { return strings.Join(h, ",") }
