package manifest

import (
	"errors"
	"io"
	"io/fs"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/load/helm"
	"github.com/kubesynth/kubesynth/internal/k8s/load/mapping"
	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
	"github.com/kubesynth/kubesynth/internal/k8s/load/standin"
	"github.com/kubesynth/kubesynth/internal/tokens"
	"github.com/kubesynth/kubesynth/tf"
)

// An input gathers what the sources hold.
type input struct {
	// namespace is as the options have it, so it may be a reference.
	namespace string
	files     []string
	objects   []*object.Object
	charts    []pendingChart
	// leftOut counts the hooks that are not among the objects.
	leftOut         int
	faults, notices []diag.Finding
	// standIns has nil as the key for the objects of no release.
	standIns map[*object.Release]*standin.Set
	// fromGo has the objects that the program made, in which a token is a reference. In a file it is text.
	fromGo map[*object.Object]bool
}

// readSources also returns the plain name that stands for the namespace until [input.finish].
func readSources(namespace string, sources []Source, definitions ...*object.Object) (*input, string, error) {
	standIns := &standin.Set{}
	name, err := standIns.Namespace(namespace, tf.Known[string])
	if err != nil {
		return nil, "", &Error{Message: err.Error()}
	}
	in := &input{namespace: namespace, standIns: map[*object.Release]*standin.Set{nil: standIns}, fromGo: map[*object.Object]bool{}}
	for _, source := range sources {
		source.readInto(in)
	}
	in.renderCharts(definitions)
	return in, name, nil
}

func (in *input) read(name string, r io.Reader) {
	objects, faults := object.Read(name, r)
	in.add(name, objects, faults)
}

func (in *input) add(name string, objects []*object.Object, faults []diag.Finding) {
	kept, notices := helm.Select(objects)
	in.files, in.objects, in.leftOut = append(in.files, name), append(in.objects, kept...), in.leftOut+len(objects)-len(kept)
	in.faults, in.notices = append(in.faults, faults...), append(in.notices, notices...)
}

func (in *input) fail(name string, err error) {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	in.faults = append(in.faults, diag.Finding{Position: diag.Position{File: name}, Message: err.Error()})
}

// finish orders the hooks among the resources, and puts the references back.
func (in *input) finish(resources []*mapping.Resource) error {
	helm.Arrange(resources)
	var faults []diag.Finding
	for _, r := range resources {
		if !in.fromGo[r.Object] {
			r.Attributes = tree.MapText(r.Attributes, tokens.Verbatim).(map[string]any)
		}
		faults = append(faults, in.standIns[r.Object.Release].Restore(r)...)
	}
	return asError(faults)
}
