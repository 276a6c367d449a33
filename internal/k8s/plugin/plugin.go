// Package plugin is what the runtime knows about the Kubernetes provider. It joins the rules, the
// corrections, the model and the guards to the pipeline of package inspect.
package plugin

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/check"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/schema"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/apprules"
	"github.com/kubesynth/kubesynth/internal/k8s/corrections"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/guard"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/sent"
	"github.com/kubesynth/kubesynth/internal/k8s/rules"
)

func init() { inspect.Registered = kubernetes{} }

type kubernetes struct{}

func (kubernetes) Judge(r *inspect.Resource, config *tree.Node, report *check.Reporter) inspect.Object {
	if config.Schema() != nil && fields.ResourceOf(config.Schema().Subject) != nil {
		checkMove(r, config, report)
	}
	d := declare(r, config)
	if d == nil {
		rules.Check(config, sent.Body(config), report)
		return nil
	}
	if r.IsPart {
		rules.CheckBody(d.Body, report)
	} else {
		rules.Check(config, d.Body, report)
	}
	return &object{Declaration: d}
}

func declare(r *inspect.Resource, config *tree.Node) *model.Declaration {
	d := sent.Declare(r, config)
	if d != nil && !r.Synthesized {
		d.LeavesTokenToAccount = corrections.LeavesTokenToAccount(config)
	}
	return d
}

func (kubernetes) Correct(config *tree.Node, known inspect.Context) *tree.Correction {
	return corrections.Apply(config, known)
}

// Facts tells each workload that leaves its token to an account which turns it off.
func (kubernetes) Facts(resources []*inspect.Resource) map[*inspect.Resource]any {
	// Most apps have no such account, and are spared the model.
	if !slices.ContainsFunc(resources, func(r *inspect.Resource) bool {
		mounts, known := cmp.Or(r.Config().Get("automount_service_account_token"), r.Config().Get("manifest").Lookup("automountServiceAccountToken")).Bool()
		return known && !mounts
	}) {
		return nil
	}
	var declarations []*model.Declaration
	for _, r := range resources {
		kind := cmp.Or(fields.ResourceOf(r.Type), &fields.Resource{}).Kind
		if kind != "" && kind != model.ServiceAccount.Name && !corrections.LeavesTokenToAccount(r.Config()) {
			continue
		}
		if d := declare(r, r.Config()); d != nil && d.Effect != fields.Patches {
			declarations = append(declarations, d)
		}
	}
	facts := map[*inspect.Resource]any{}
	for _, o := range apprules.DeniedTokens(model.New(declarations)) {
		facts[o.Resource] = corrections.NoToken{}
	}
	return facts
}

func (kubernetes) StableID(provider string, config *tree.Node) string {
	d := sent.Declare(&inspect.Resource{}, config)
	if d == nil || d.Effect == fields.Patches || d.Effect == fields.Requests {
		return ""
	}
	key := model.NewObject(d).Key
	if !key.Known() {
		return ""
	}
	if _, alias, hasAlias := strings.Cut(provider, "."); hasAlias {
		return alias + "__" + key.ID()
	}
	return key.ID()
}

func (kubernetes) Outline() inspect.Outline { return guard.Outline }

func (kubernetes) Guard(stacks []*inspect.Outlined, settings inspect.Settings) (map[string]inspect.Guards, []diag.Finding) {
	return guard.For(stacks, settings)
}

func (kubernetes) Schema(resourceType string) *schema.Struct {
	if resource := fields.ResourceOf(resourceType); resource != nil {
		return resource.Root().Config
	}
	return nil
}

func (kubernetes) Types() []string {
	types := slices.Clone(fields.OtherTypes)
	for _, resource := range fields.Resources {
		types = append(types, resource.Type)
	}
	return types
}

func (kubernetes) Kinds() (kinds []string) {
	for _, resource := range fields.Resources {
		if resource.Kind != "" {
			kinds = append(kinds, resource.Kind)
		}
	}
	return kinds
}
