package mapping

import (
	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// A batch is what the objects of one input share.
type batch struct {
	options     Options
	input       map[model.Key]*object.Object
	definitions map[model.Kind]*Resource
}

// A mapper maps one object. The table's hooks report to it.
type mapper struct {
	*batch
	*Resource
	object *object.Object
	// path leads to the struct that is being adapted.
	path tree.Path
	// exported is set when the object came from a server, as with kubectl get.
	exported          bool
	serverAnnotations map[string]string
	importable        bool
	computed          []any
}

// adopts reports whether the object is taken to exist already.
func (m *mapper) adopts() bool { return m.imports() && m.object.Meta.Name != "" }

// refuse records that a typed resource would change the object. What follows "the provider" says
// how, and steps lead on from the current path.
func (m *mapper) refuse(how string, steps ...any) {
	m.Reasons = append(m.Reasons, m.object.Finding(diag.Notice, m.path.With(steps...).String(), "the provider "+how))
}

func (m *mapper) notice(field, message string) {
	m.Notices = append(m.Notices, m.object.Finding(diag.Notice, field, message))
}

// warn gives a notice that is important.
func (m *mapper) warn(field, message string) {
	m.Notices = append(m.Notices, m.object.Finding(diag.Warning, field, message))
}

func (m *mapper) droppedAssigned(field string) {
	m.notice(field, "left out, since the cluster usually assigns it; set it again if you chose it")
}

// computes names fields that the server adds to, which kubernetes_manifest must be told.
func (m *mapper) computes(paths ...string) {
	for _, path := range paths {
		m.computed = append(m.computed, path)
	}
}
