package mapping

import (
	"cmp"

	kubeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/load/document"
	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
)

// A batch is what the objects of one input share.
type batch struct {
	options     Options
	input       map[object.Key]*object.Object
	definitions map[kubeschema.GroupKind]object.Key
}

// A scene is the mapping of one object, as the table's hooks see it.
type scene struct {
	*batch
	*Resource
	object *object.Object
	// path leads to the struct that is being adapted.
	path document.Path
	// exported is set when the object came from a server, as with kubectl get.
	exported          bool
	serverAnnotations map[string]string
	importable        bool
	needed            []object.Key
	computed          []any
}

// adopts reports whether the object is taken to exist already.
func (s *scene) adopts() bool { return s.imports() && s.object.Meta.Name != "" }

// refuse records that a typed resource would change the object. What follows "the provider" says
// how, and steps lead on from the current path.
func (s *scene) refuse(how string, steps ...any) {
	s.Reasons = append(s.Reasons, s.object.Finding(diag.Notice, s.path.With(steps...).String(), "the provider "+how))
}

func (s *scene) notice(field, message string) {
	s.Notices = append(s.Notices, s.object.Finding(diag.Notice, field, message))
}

// warn gives a notice that is important.
func (s *scene) warn(field, message string) {
	s.Notices = append(s.Notices, s.object.Finding(diag.Warning, field, message))
}

func (s *scene) droppedAssigned(field string) {
	s.notice(field, "left out, since the cluster usually assigns it; set it again if you chose it")
}

// computes names fields that the server adds to, which kubernetes_manifest must be told.
func (s *scene) computes(paths ...string) {
	for _, path := range paths {
		s.computed = append(s.computed, path)
	}
}

// needs records a dependency if the input has that object. An empty namespace is this object's own.
func (s *scene) needs(kind kubeschema.GroupKind, namespace, name string) {
	key := object.Key{GroupKind: kind, Namespace: cmp.Or(namespace, s.object.Meta.Namespace), Name: name}
	if object.ClusterWide(kind) {
		key.Namespace = ""
	}
	target, known := s.input[key]
	if !known || target == s.object || s.object.Type.GroupKind() == serviceAccountKind && isToken(target) {
		return
	}
	s.needed = append(s.needed, key)
}

// needsNamed takes a name, a reference that holds one, or a list of those.
func (s *scene) needsNamed(kind kubeschema.GroupKind, named any) {
	switch named := named.(type) {
	case string:
		s.needs(kind, "", named)
	case map[string]any:
		namespace, _ := named["namespace"].(string)
		name, _ := named["name"].(string)
		s.needs(kind, namespace, name)
	case []any:
		for _, item := range named {
			s.needsNamed(kind, item)
		}
	}
}
