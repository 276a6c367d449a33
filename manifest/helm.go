package manifest

import (
	"cmp"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/load/helm"
	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
	"github.com/kubesynth/kubesynth/internal/k8s/load/standin"
	"github.com/kubesynth/kubesynth/tf"
)

// A Chart says what [NewRelease] installs, or [Helm] renders. Ref and Release are required.
type Chart struct {
	// Ref is a folder, an archive, or a reference that your Helm resolves, such as "repo/name" or "oci://host/name".
	Ref string
	// Release is the release's name.
	Release string
	// Namespace is the release's namespace, and may be a reference. Empty means [Options.Namespace], or "default".
	Namespace string
	// ValuesFiles are paths on disk. A later one overrides an earlier one.
	ValuesFiles []string
	// Values override the files. Strings are plain text, in which references still resolve.
	// With Helm, it is an error if a template computes something from a reference.
	Values map[string]any
	// Flags are Helm's, as in "--version=1.2.3", "--repo=https://example.com/charts" or "--no-hooks".
	Flags []string
	// Provider is for NewRelease: the Kubernetes provider whose cluster it goes to, if not the stack's default one.
	Provider cdktf.TerraformProvider
	// SkipHookWait is for Helm. It lets an apply go on before the Jobs among the hooks have finished.
	SkipHookWait bool
}

// Helm is a source of what the helm on your PATH renders from a chart, with the chart's CustomResourceDefinitions. Terraform then owns
// the objects, and you can edit them. A chart that needs Helm itself, as for an upgrade's hooks, is an error: use [NewRelease] for that.
//
// Messages name the template, and the line in its output.
func Helm(chart Chart) Source {
	return sourceFunc(func(in *input) {
		if err := in.openChart(chart); err != nil {
			in.fail(chart.Ref, err)
		}
	})
}

// open fetches the chart, and reads its files of values.
func (c Chart) open(namespace string, standIns *standin.Set) (r helm.Render, err error) {
	if c.Ref == "" || c.Release == "" {
		return r, errors.New("a Chart needs both Ref, which says where it is, and Release, the name to install it under")
	}
	fetch, rest := helm.SplitFlags(c.Flags)
	r = helm.Render{Name: c.Release, Flags: rest, APIs: object.ServedAPIs(nil)}
	if r.Namespace, err = standIns.Namespace(cmp.Or(c.Namespace, namespace, "default"), tf.Known[string]); err != nil {
		return r, err
	}
	if r.Values, err = helm.ReadValues(c.ValuesFiles); err != nil {
		return r, err
	}
	r.Chart, err = helm.Open(c.Ref, fetch)
	return r, err
}

// A pendingChart is rendered once the kinds that the whole input defines are known. at is its place among the objects.
type pendingChart struct {
	*helm.Input
	at int
}

func (in *input) openChart(chart Chart) error {
	standIns := &standin.Set{Seed: chart.Release}
	r, err := chart.open(in.namespace, standIns)
	if err != nil {
		return err
	}
	release := &object.Release{Name: r.Name, Namespace: r.Namespace, AwaitHooks: !chart.SkipHookWait}
	opened, err := helm.NewInput(r, release, chart.Values, standIns)
	if err == nil {
		in.standIns[release], in.charts = standIns, append(in.charts, pendingChart{opened, len(in.objects)})
	}
	return err
}

// renderCharts takes further definitions that the cluster has.
func (in *input) renderCharts(definitions []*object.Object) {
	definitions = slices.Concat(definitions, in.objects)
	if slices.ContainsFunc(in.charts, func(c pendingChart) bool { return c.AsksAPIs() }) {
		for _, c := range in.charts {
			definitions = append(definitions, c.Definitions()...)
		}
	}
	others, done := in.objects, 0
	in.objects = nil
	for _, c := range in.charts {
		in.objects, done, c.APIs = append(in.objects, others[done:c.at]...), c.at, object.ServedAPIs(definitions)
		objects, findings, err := c.Read()
		if err != nil {
			in.fail(c.Ref, err)
			continue
		}
		in.add(c.Ref, objects, diag.Only(diag.Error, findings))
		in.notices = append(in.notices, slices.DeleteFunc(findings, func(f diag.Finding) bool { return f.Severity == diag.Error })...)
	}
	in.objects = append(in.objects, others[done:]...)
}
