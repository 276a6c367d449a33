// Package helm renders charts with the user's own Helm, and gives Helm's annotations their meaning
// in Terraform, whichever source they come from.
package helm

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
	"github.com/kubesynth/kubesynth/internal/k8s/load/program"
	"github.com/kubesynth/kubesynth/internal/k8s/load/standin"
)

// kubeVersion is that of the API against which objects are checked. Helm's own default depends on its build.
const kubeVersion = fields.KubernetesVersion + ".0"

// A Chart is what to render. Its release's namespace is plain text.
type Chart struct {
	Ref         string
	Release     *object.Release
	ValuesFiles []string
	Values      map[string]any
	Flags       []string
}

// Read returns the objects of a chart, and the faults in them. The references among
// its values get stand-ins. An error means that there is nothing to read.
func Read(chart Chart, standIns *standin.Set) (objects []*object.Object, faults []diag.Finding, err error) {
	values, err := readValues(chart, standIns)
	if err != nil {
		return nil, nil, err
	}
	asGiven := func(text string) string { return text }
	first, err := render(chart, values, asGiven)
	if err != nil {
		return nil, nil, err
	}
	nextSecond := time.Now().Truncate(time.Second).Add(time.Second)
	for _, template := range first {
		read, found := template.read(chart.Release, standIns)
		objects, faults = append(objects, read...), append(faults, found...)
	}
	if len(faults) > 0 {
		return objects, faults, nil
	}

	// A template may print the time, and seldom finer than in seconds.
	time.Sleep(time.Until(nextSecond))
	second, err := render(chart, values, asGiven)
	if err != nil {
		return nil, nil, err
	}
	rendered := first.documents(asGiven)
	unstable := differences(rendered, second.documents(asGiven))
	for _, o := range objects {
		o.Unstable = unstable[documentOf(o)]
	}
	if standIns.Empty() {
		return objects, nil, nil
	}
	probed, err := render(chart, values, standIns.WithProbes)
	if err != nil {
		return nil, nil, fmt.Errorf("the chart does not take every value that its references may have; give plain values: %w", err)
	}
	changed := differences(first.documents(standIns.WithProbes), probed.documents(asGiven))
	if faults := refuseChanges(objects, changed, unstable, standIns); faults != nil {
		return objects, faults, nil
	}
	return objects, refuseUnused(chart.Ref, rendered, standIns), nil
}

// render runs helm template. The namespace and the values from Go pass through rewrite.
func render(chart Chart, values *values, rewrite func(string) string) (output, error) {
	text, err := program.OutputWithFiles(program.TimeLimit, "helm", func(dir string) ([]string, error) {
		valuesFlags, err := values.write(dir, rewrite)
		return slices.Concat(
			[]string{"template", "--include-crds", "--kube-version=" + kubeVersion, "--namespace=" + rewrite(chart.Release.Namespace)},
			valuesFlags, chart.Flags, []string{"--", chart.Release.Name, chart.Ref},
		), err
	})
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("helm is not on PATH; install it as https://helm.sh/docs/intro/install/ says")
	}
	if exit, ok := errors.AsType[*program.ExitError](err); ok {
		exit.Message = values.mask(exit.Message)
	}
	return split(text, chart.Ref), err
}

// A template is all that one file of a chart printed, as helm template --show-only has it.
type template struct{ name, text string }

type output []*template

var sourceComment = regexp.MustCompile(`(?m)^---\r?\n# Source: (.*?)\r?$`)

// split gathers Helm's output by template. What precedes the first is Helm's report of a download.
func split(text, chart string) (templates output) {
	starts := sourceComment.FindAllStringSubmatchIndex(text, -1)
	if starts == nil {
		return output{{chart, text}}
	}
	parts := map[string][]string{}
	for i, start := range starts {
		name, end := text[start[2]:start[3]], len(text)
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		if parts[name] == nil {
			templates = append(templates, &template{name: name})
		}
		parts[name] = append(parts[name], text[start[0]:end])
	}
	for _, template := range templates {
		template.text = strings.Join(parts[template.name], "")
	}
	return templates
}

func (t *template) read(release *object.Release, standIns *standin.Set) ([]*object.Object, []diag.Finding) {
	objects, faults := object.ReadRelease(release, t.name, strings.NewReader(t.text))
	lines := strings.Split(t.text, "\n")
	for i, fault := range faults {
		line := lines[min(cmp.Or(fault.Position.Line, 1), len(lines))-1]
		if standIn := standIns.In(line); standIn != nil {
			faults[i].Remedy = standIn.Source + " is a reference, so give one of that type, such as a variable's NumberValue, or a plain value"
		}
	}
	return objects, faults
}
