// Package releases works out what a plan's Helm releases do to each object, from what Helm has stored and from its dry run.
package releases

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/base/shell"
	"github.com/kubesynth/kubesynth/internal/cli/cluster"
	"github.com/kubesynth/kubesynth/internal/cli/diff"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/k8s/load/helm"
	"github.com/kubesynth/kubesynth/internal/k8s/load/plan"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// Release is one of a plan's.
type Release struct {
	*plan.Release
	// These are empty if the plan does not tell them.
	Name, Namespace string
	// Server is nil if the cluster may not be asked, or is not known.
	Server  *cluster.Cluster
	History []*Revision
	// Objects has a change for each but the hooks. Hooks has one that creates each hook which will run.
	Objects, Hooks *plan.Plan
	// Rendered has all that the release will have, by key.
	Rendered map[model.Key]*helm.Object
	// Had has what it has now, hooks too.
	Had map[model.Key]bool

	planned *plan.Plan
	dir     string
	// failure is why Helm cannot render it.
	failure error
}

// Read looks into each release of a plan that was made in a folder. clusters is nil if none may be asked.
func Read(ctx context.Context, planned *plan.Plan, clusters *cluster.Set, dir string) (all []*Release) {
	for _, each := range planned.Releases {
		r, arguments := &Release{Release: each, planned: planned, dir: dir}, cmp.Or(each.After, each.Before)
		r.Name, _ = arguments.Lookup("name").Text()
		r.Namespace, _ = arguments.Lookup("namespace").Text()
		if clusters != nil && r.Name != "" && r.Namespace != "" {
			if r.Server, _ = clusters.Of(each.Provider); r.Server != nil && r.readHistory(ctx) != nil { // The provider says what is wrong.
				r.Server = nil
			}
		}
		r.Foresee(ctx, false)
		all = append(all, r)
	}
	return all
}

func (r *Release) String() string { return "Release " + diag.Line(r.Namespace+"/"+r.Name) }

// Changes reports whether Helm will install or upgrade it.
func (r *Release) Changes() bool { return r.After != nil && r.Action != updates.Keep }

// Foresee fills in the objects. With asUpgrade, one that does not exist is taken to have begun.
func (r *Release) Foresee(ctx context.Context, asUpgrade bool) {
	var before, after []*helm.Object
	if r.Current() != nil {
		before = r.objectsIn(ctx, r.Current().text())
	}
	switch r.failure = nil; {
	case r.Action == updates.Keep || r.Action == updates.Forget:
		after = before
	case r.After == nil || r.Server == nil && r.Action != updates.Create:
	default:
		after = r.render(ctx, asUpgrade)
	}
	isUpgrade := asUpgrade || r.Current() != nil && r.Action != updates.Replace
	var objects []plan.Outcome
	old := map[model.Key]*helm.Object{}
	r.Had = map[model.Key]bool{}
	for _, o := range before {
		if r.Had[o.Key()] = true; len(o.Hook()) == 0 {
			old[o.Key()] = o
		}
	}
	r.Rendered = map[model.Key]*helm.Object{}
	for _, o := range helm.Distinct(after) {
		r.Rendered[o.Key()] = o
		switch was := old[o.Key()]; {
		case len(o.Hook()) > 0 || o.IsInstalledOnce() && isUpgrade:
		case was != nil:
			objects = append(objects, plan.Outcome{Before: was.Manifest, After: o.Manifest, Action: r.actionFor(was, updates.Update)})
			delete(old, o.Key())
		default:
			objects = append(objects, plan.Outcome{After: o.Manifest, Action: updates.Create})
		}
	}
	for _, o := range before {
		if old[o.Key()] == o && r.failure == nil {
			objects = append(objects, plan.Outcome{Before: o.Manifest, Action: r.actionFor(o, updates.Delete)})
		}
	}
	r.Objects, r.Hooks = r.planned.Within(r.Release, objects), r.planned.Within(r.Release, r.hooksAmong(after, isUpgrade))
}

// hooksAmong returns those that will run.
func (r *Release) hooksAmong(objects []*helm.Object, isUpgrade bool) (hooks []plan.Outcome) {
	events := []string{"pre-install", "post-install"}
	if isUpgrade {
		events = []string{"pre-upgrade", "post-upgrade"}
	}
	for _, o := range objects {
		if r.Changes() && !r.isOn("disable_webhooks") && o.Hook().Has(events...) {
			hooks = append(hooks, plan.Outcome{After: o.Manifest, Action: updates.Create})
		}
	}
	return hooks
}

func (r *Release) actionFor(was *helm.Object, usual updates.Action) updates.Action {
	switch {
	case !r.Changes() && r.Action != updates.Delete:
		return updates.Keep
	case usual == updates.Delete && was.IsKept():
		return updates.Forget
	case r.Action == updates.Replace && usual == updates.Update && !was.IsKept():
		return updates.Replace
	}
	return usual
}

func (r *Release) isOn(argument string) bool {
	is, _ := cmp.Or(r.After, r.Before).Lookup(argument).Bool()
	return is
}

// Waits reports whether Helm waits for the pods.
func (r *Release) Waits() bool { return r.isOn("wait") || r.RollsBack() }

// RollsBack reports whether Helm undoes an upgrade that fails.
func (r *Release) RollsBack() bool { return r.isOn("atomic") }

func (r *Release) objectsIn(ctx context.Context, text string) []*helm.Object {
	return helm.ObjectsIn(text, r.Namespace, func(o *helm.Object) bool {
		version, _ := o.Manifest["apiVersion"].(string)
		served, err := r.Server.Resource(ctx, cluster.Ref{APIVersion: version, Kind: o.Key().Kind.Name})
		return err == nil && !served.Namespaced
	})
}

// undecided matches a failure that says nothing of the install, since that brings definitions first, or since a deploy mends it.
var undecided = regexp.MustCompile(`no matches for kind|ensure CRDs|another operation|has no deployed releases|unknown flag`)

// render asks Helm with the plan's values and the cluster. Failing that, it takes what the synth has rendered.
func (r *Release) render(ctx context.Context, asUpgrade bool) (objects []*helm.Object) {
	chart, _ := r.After.Lookup("chart").Text()
	if values, areKnown := r.values(); areKnown && r.Server != nil {
		text, err := r.dryRun(chart, values, asUpgrade)
		if err == nil {
			return r.objectsIn(ctx, text)
		}
		if !undecided.MatchString(err.Error()) && !errors.Is(err, helm.ErrNoHelm) {
			r.failure = err
			return nil
		}
	}
	parts := plan.PartsOf(r.dir, chart)
	for _, part := range parts {
		manifest, _ := part.Of(&inspect.Resource{}, "").Config().Get("manifest").Data().(map[string]any)
		objects = append(objects, &helm.Object{Manifest: manifest, Position: diag.Position{File: part.File}})
	}
	if parts == nil {
		r.failure = errUnseen
	}
	return objects
}

var errUnseen = errors.New("its objects are known only after the apply")

func (r *Release) values() (_ *helm.Values, areKnown bool) {
	values := &helm.Values{}
	for _, name := range []string{"values", "set"} {
		if r.After.Lookup(name).HoldsUnknown() {
			return nil, false
		}
	}
	for _, document := range r.After.Lookup("values").Items() {
		if text, _ := document.Text(); values.Read("values", []byte(text)) != nil {
			return nil, false
		}
	}
	for _, entry := range r.After.Lookup("set").Items() {
		var number helm.Number
		number.Name, _ = entry.Lookup("name").Text()
		number.Value, _ = entry.Lookup("value").Text()
		values.Numbers = append(values.Numbers, number)
	}
	// An edit may have added what we do not pass on.
	return values, !slices.ContainsFunc([]string{"set_list", "set_sensitive", "postrender"}, func(name string) bool { return len(r.After.Lookup(name).Items()) > 0 })
}

func (r *Release) dryRun(chart string, values *helm.Values, asUpgrade bool) (string, error) {
	archive, err := os.ReadFile(filepath.Join(r.dir, chart)) //nolint:gosec // The stack names it.
	if err != nil {
		return "", helm.ErrNoHelm
	}
	kubeconfig, err := r.Server.Kubeconfig()
	if err != nil {
		return "", err
	}
	command, exists := []string{"template", "--include-crds=" + strconv.FormatBool(!r.isOn("skip_crds")), "--is-upgrade=" + strconv.FormatBool(asUpgrade)}, r.Current() != nil && r.Action != updates.Replace
	if exists {
		command = []string{"upgrade", "--reset-values", "--output=json"}
	}
	printed, err := helm.Render{Chart: &helm.Chart{Archive: archive}, Name: r.Name, Namespace: r.Namespace, Values: values}.AsTheProvider().Run(
		strings.Clone, map[string][]byte{"kubeconfig": kubeconfig}, append(command, "--dry-run=server", "--take-ownership", "--kube-context=cluster")...)
	if err != nil || !exists {
		return printed.Out, err
	}
	var next Revision
	err = json.Unmarshal([]byte(printed.Out), &next)
	return next.text(), err
}

// Entries returns the diff of the objects.
func (r *Release) Entries() []diff.Entry {
	entries := diff.Of(r.Objects, nil)
	for _, entry := range diff.Of(r.Hooks, nil) {
		if c := r.Hooks.Changes[slices.IndexFunc(r.Hooks.Changes, func(c *updates.Change) bool { return c.Address == entry.Resource })]; c.After.MakesPods() {
			if entry.Edits = append(entry.Edits, "! it is a hook"); r.Current() != nil {
				entry.Action = diff.RunsAgain
			}
			entries = append(entries, entry)
		}
	}
	for i := range entries {
		entries[i].Address, entries[i].Resource = r.Address, r.Address
	}
	return entries
}

// Findings returns what is wrong with the change. isAlone says that the plan does nothing else that might mend a render.
func (r *Release) Findings(isAlone bool) (findings []diag.Finding) {
	for _, c := range r.Objects.Changes {
		if c.LosesData() {
			findings = append(findings, diag.Finding{
				Rule: updates.DataLoss, Subject: r.Address, Message: updates.Loss(&r.Objects.Plan, c.Address),
				Remedy: `To keep it, keep it in the chart, or first deploy it with the annotation helm.sh/resource-policy: keep. Pass ` +
					shell.Join("--allow", updates.DataLoss+":"+r.Address) + " if the data may go.",
			})
		}
	}
	if r.failure != nil && (r.Current() != nil || !errors.Is(r.failure, errUnseen)) {
		finding := updates.ReleaseFails.Finding(r.String()+" cannot be rendered: "+r.planned.Mask().Replace(r.failure.Error()), "")
		if finding.Subject = r.Address; !isAlone || errors.Is(r.failure, errUnseen) {
			finding.Severity = diag.Warning
		}
		findings = append(findings, finding)
	}
	return findings
}
