package manifest

import (
	"cmp"
	"errors"

	"github.com/kubesynth/kubesynth/internal/k8s/load/helm"
	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
	"github.com/kubesynth/kubesynth/internal/k8s/load/standin"
	"github.com/kubesynth/kubesynth/tf"
)

// A Chart says what [Helm] renders. Ref and Release are required.
type Chart struct {
	// Ref is a folder, an archive, or a reference that your Helm resolves, such as "repo/name" or "oci://host/name".
	Ref string
	// Release is the release's name.
	Release string
	// Namespace is the release's namespace, and may be a reference. Empty means [Options.Namespace].
	Namespace string
	// ValuesFiles are paths on disk. A later one overrides an earlier one.
	ValuesFiles []string
	// Values override the files. Strings are plain text, in which references still resolve. It is an
	// error if a template computes something from a reference, since Helm does not have its value.
	Values map[string]any
	// Flags go to helm template, as in "--version=1.2.3", "--api-versions=monitoring.coreos.com/v1" or "--no-hooks".
	Flags []string
	// SkipHookWait lets an apply go on before the Jobs and Pods among the hooks have finished.
	SkipHookWait bool
}

// Helm is a source of what the helm on your PATH renders from a chart, with the chart's
// CustomResourceDefinitions. Messages name the template, and the line in its output.
func Helm(chart Chart) Source {
	return sourceFunc(func(in *input) {
		if err := in.readChart(chart); err != nil {
			in.fail(chart.Ref, err)
		}
	})
}

func (in *input) readChart(chart Chart) error {
	if chart.Ref == "" || chart.Release == "" {
		return errors.New("a Chart needs both Ref, which says where it is, and Release, the name to install it under")
	}
	standIns := &standin.Set{Seed: chart.Release}
	namespace, err := standIns.Namespace(cmp.Or(chart.Namespace, in.namespace, "default"), tf.Known[string])
	if err != nil {
		return err
	}
	release := &object.Release{Name: chart.Release, Namespace: namespace, AwaitHooks: !chart.SkipHookWait}
	objects, faults, err := helm.Read(helm.Chart{Ref: chart.Ref, Release: release, ValuesFiles: chart.ValuesFiles, Values: chart.Values, Flags: chart.Flags}, standIns)
	if err != nil {
		return err
	}
	in.standIns[release] = standIns
	in.add(chart.Ref, objects, faults)
	return nil
}
