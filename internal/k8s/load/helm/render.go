package helm

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/load/program"
)

// kubeVersion is that of the API against which objects are checked. Helm's own default depends on its build.
const kubeVersion = fields.KubernetesVersion + ".0"

// A Render is a chart as some release has it. Its namespace is plain text.
type Render struct {
	*Chart
	Name, Namespace string
	Values          *Values
	Flags           []string
	// APIs are those that the cluster is taken to serve.
	APIs []string
}

func asGiven(text string) string { return text }

// Run runs a command of Helm's that takes a release's name, a chart and values. A file goes to the flag that it is named for.
func (r Render) Run(rewrite func(string) string, files map[string][]byte, command ...string) (program.Printed, error) {
	printed, err := run(func(dir string) ([]string, error) {
		flags, err := r.Values.write(dir, rewrite)
		for flag, data := range files {
			flags, err = append(flags, "--"+flag+"="+filepath.Join(dir, flag)), errors.Join(err, os.WriteFile(filepath.Join(dir, flag), data, 0o600))
		}
		archive := filepath.Join(dir, "chart.tgz")
		return slices.Concat(command, []string{"--namespace=" + rewrite(r.Namespace)}, flags, r.Flags, []string{"--", r.Name, archive}), errors.Join(err, os.WriteFile(archive, r.Archive, 0o600))
	}, nil)
	if exit, failed := errors.AsType[*program.ExitError](err); failed {
		exit.Message = r.Values.Mask(strings.TrimSpace(strings.ReplaceAll(exit.Message, "Use --debug flag to render out invalid YAML", "")))
	}
	return printed, err
}

// offline runs helm template. The namespace and the values pass through rewrite.
func (r Render) offline(rewrite func(string) string, flags ...string) (output, []diag.Finding, error) {
	printed, err := r.Run(rewrite, nil, append([]string{"template", "--include-crds", "--kube-version=" + kubeVersion, "--api-versions=" + strings.Join(r.APIs, ",")}, flags...)...)
	var said []diag.Finding
	for _, line := range slices.Compact(strings.Split(strings.TrimSpace(r.Values.Mask(logTime.ReplaceAllString(printed.Err, ""))), "\n")) {
		if line != "" {
			said = append(said, diag.Finding{Severity: diag.Warning, Position: diag.Position{File: r.Ref}, Message: "helm says: " + line})
		}
	}
	return split(printed.Out, r.Ref), said, err
}

var logTime = regexp.MustCompile(`(?m)^(time=\S+ |\d{4}/\d\d/\d\d \S+ )`)

// unstable returns the fields that a second render has otherwise.
func (r Render) unstable(first output, began time.Time) (differences, error) {
	if r.templates.have(asksTime) || slices.ContainsFunc(r.Values.Documents, asksTime.MatchString) { // A chart seldom prints it finer than in seconds.
		time.Sleep(time.Until(began.Truncate(time.Second).Add(time.Second)))
	}
	second, _, err := r.offline(asGiven)
	return differencesOf(first.documents(asGiven), second.documents(asGiven)), err
}

// A template is all that one file of a chart printed, as helm template --show-only has it.
type template struct{ name, text string }

type output []*template

var sourceComment = regexp.MustCompile(`(?m)^---\r?\n# Source: (.*?)\r?$`)

// split gathers Helm's output by template.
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
