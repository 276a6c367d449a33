package manifest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	helmprovider "github.com/kubesynth/kubesynth/helm/provider"
	helmrelease "github.com/kubesynth/kubesynth/helm/release"
	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/bridge"
	"github.com/kubesynth/kubesynth/internal/core/bridge/resolvable"
	"github.com/kubesynth/kubesynth/internal/core/caller"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/guard"
	"github.com/kubesynth/kubesynth/internal/k8s/load/helm"
	"github.com/kubesynth/kubesynth/internal/k8s/load/standin"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/release"
	"github.com/kubesynth/kubesynth/internal/k8s/model/sent"
	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
	"github.com/kubesynth/kubesynth/internal/tokens"
	"github.com/kubesynth/kubesynth/tf"
)

// A Release is a handle to a chart that Helm installs.
type Release struct {
	resource *helmrelease.Release
	config   *helmrelease.ReleaseConfig
}

// NewRelease declares a helm_release, in the cluster of the stack's Kubernetes provider. Its address comes from its namespace and name.
// The helm on your PATH fetches the chart into the stack's folder, and renders it for the rules. A mistake is reported at synth.
//
// A chart from a repository needs the flag --version. Values may hold any reference.
func NewRelease(scope constructs.Construct, chart Chart) *Release {
	d := &declaration{Chart: chart, scope: scope, config: &helmrelease.ReleaseConfig{
		Name: tf.Literal(chart.Release), Namespace: tf.Literal(cmp.Or(chart.Namespace, "default")), Chart: new("unknown"), Description: new(release.Description),
		// A failed install can then be retried, a removed last value goes, and the history does not grow for ever.
		UpgradeInstall: new(true), ResetValues: new(true), MaxHistory: new(10.0),
	}}
	if scope == nil {
		finding := plugin.ReleaseChart.About("NewRelease", "has a nil scope", "Pass a stack, or a construct in one.")
		finding.Position = caller.Position()
		panic(tf.Problems(diag.Flatten[tf.Problem]([]diag.Finding{finding})))
	}
	d.place()
	failure := d.read()
	r := &Release{helmrelease.NewRelease(scope, &d.id, d.config), d.config}
	resolvable.Serially(func() { r.resource.OverrideLogicalId(&d.id) })
	r.resource.AddOverride(new("metadata"), "${sensitive(null)}") // It has the values and the chart's notes, which a plan would print.
	if d.numbers != "" {
		r.resource.AddOverride(new("set"), d.numbers)
	}
	construct := bridge.Of(r.resource)
	construct.KeepSetters()
	construct.Parts, construct.Files = d.parts, d.files
	for _, said := range d.said {
		construct.Report(problem(diag.Notice, chart.Ref, said.Message))
	}
	if failure != nil {
		construct.Report(problem(diag.Error, chart.Ref, failure.Error()))
	}
	if slices.ContainsFunc(d.parts, isAtStake) {
		app, stack := bridge.Locate(d.stack)
		app.Add(inspect.Setting{Scope: stack, Value: guard.Call{Verb: guard.HoldsData, Address: func() string { return release.Type + "." + *r.resource.FriendlyUniqueId() }}})
	}
	return r
}

// Resource returns the generated resource, as for another's DependsOn.
func (r *Release) Resource() *helmrelease.Release { return r.resource }

// After makes Terraform install or upgrade the release after other resources.
func (r *Release) After(resources ...cdktf.ITerraformDependable) {
	r.Edit(func(config *helmrelease.ReleaseConfig) {
		config.DependsOn = new(slices.Concat(*cmp.Or(config.DependsOn, new([]cdktf.ITerraformDependable)), resources))
	})
}

// Edit changes the generated config, as for a longer Timeout. The rules do not see values that it adds.
func (r *Release) Edit(change func(config *helmrelease.ReleaseConfig)) {
	construct := bridge.Of(r.resource)
	if change == nil {
		construct.Report(problem(diag.Error, "Edit", "has a nil function; pass one, or remove the call"))
		return
	}
	change(r.config)
	construct.Reconfigure(r.config)
}

// problem is at the program's current call.
func problem(severity diag.Severity, about, message string) diag.Finding {
	finding := plugin.ReleaseChart.Finding(strings.TrimPrefix(about+": "+message, ": "), "")
	finding.Severity, finding.Position = severity, caller.Position()
	return finding
}

func isAtStake(part inspect.Part) bool {
	r := part.Of(&inspect.Resource{}, "")
	return guard.IsAtStakeInRelease(model.NewObject(sent.Declare(r, r.Config()))) && !(&helm.Object{Position: diag.Position{File: part.File}}).IsInstalledOnce()
}

// A declaration is a release in the making.
type declaration struct {
	Chart
	scope constructs.Construct
	stack cdktf.TerraformStack
	// alias is that of the Kubernetes provider.
	id, alias string
	config    *helmrelease.ReleaseConfig
	// numbers is the argument "set", if that is an expression.
	numbers string

	parts []inspect.Part
	files map[string][]byte
	said  []diag.Finding
}

// place finds the release's id and its provider.
func (d *declaration) place() {
	namespace, isKnown := tf.Known(d.config.Namespace)
	var provider constructs.IConstruct
	resolvable.Serially(func() {
		if d.stack = cdktf.TerraformStack_Of(d.scope); d.Provider != nil {
			d.alias = *cmp.Or(d.Provider.Alias(), new(""))
		}
		provider = d.stack.Node().TryFindChild(new(release.Alias(d.alias) + "-helm"))
	})
	if !isKnown {
		namespace = bridge.Resolve(d.stack, d.Namespace)
	}
	first := strings.TrimPrefix(d.alias+"__", "__") + model.Key{Kind: model.Kind{Name: "Release"}, Namespace: model.Name(namespace), Name: model.Name(d.Release)}.ID()
	d.id = first
	resolvable.Serially(func() { // One that is declared twice must get as far as the rule that says so.
		for n := 2; d.scope.Node().TryFindChild(&d.id) != nil; n++ {
			d.id = fmt.Sprintf("%s--%d", first, n)
		}
	})
	if provider == nil { // The guards give it its settings, once those are final.
		provider = helmprovider.NewHelmProvider(d.stack, new(release.Alias(d.alias)+"-helm"), &helmprovider.HelmProviderConfig{Alias: new(release.Alias(d.alias))})
	}
	d.config.Provider = provider.(cdktf.TerraformProvider)
}

func (d *declaration) read() error {
	if tokens.InString(d.Release + d.Ref + strings.Join(d.Flags, "")) {
		return errors.New("its Ref, Release and Flags must be plain text, since the chart is fetched at synth")
	}
	if d.SkipHookWait {
		return errors.New("a release always waits for its hooks; remove SkipHookWait")
	}
	version, err := d.wantedVersion()
	if err != nil {
		return err
	}
	forRender, err := d.takeFlags()
	if err != nil {
		return err
	}
	plain, references, err := helm.Separate(d.Values)
	if err != nil {
		return err
	}
	standIns := &standin.Set{Seed: d.Release}
	r, err := d.open("", standIns)
	if err != nil {
		return err
	}
	if version != "" && strings.TrimPrefix(version, "v") != strings.TrimPrefix(r.Version, "v") {
		return fmt.Errorf("the version %q leaves the choice to the day of the synth; write --version=%s", version, r.Version)
	}
	r.Flags, r.Values = forRender, r.Values.With(plain)
	d.giveValues(r.Values, references)
	for i, reference := range slices.Backward(references) {
		if value, isKnown := literalOf(reference.Value); isKnown {
			r.Values, references = r.Values.With(reference.Nested(value)), slices.Delete(references, i, i+1)
		}
	}
	if d.parts, d.said, err = r.Foresee(references, standIns); err != nil {
		return err
	}
	at := caller.Position()
	for i := range d.parts {
		d.parts[i].Provider = strings.TrimSuffix("kubernetes."+d.alias, ".")
		d.parts[i].Origin.Advise = func(_ tree.Path, finding *diag.Finding) { finding.Related = append(finding.Related, at) }
	}
	// With the digest in its name, an edit to the chart is one to the resource.
	archive := release.Folder + d.id + "-" + r.Digest + ".tgz"
	saved, _ := release.PartsFile(archive)
	text, _ := json.Marshal(d.parts) // It is JSON data.
	d.config.Chart, d.config.Version, d.files = &archive, tf.Literal(r.Version), map[string][]byte{archive: r.Archive, saved: text}
	return nil
}
