package check

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/base/secret"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/custom"
	"github.com/kubesynth/kubesynth/internal/k8s/load/plan"
	"github.com/kubesynth/kubesynth/internal/k8s/load/stacks"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/sent"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
	"github.com/kubesynth/kubesynth/internal/terraform/source"
	"github.com/kubesynth/kubesynth/manifest"
)

// A finder looks for the definitions of custom kinds.
type finder struct {
	planned *plan.Plan
	root    *source.Module
	// named are those of --crds.
	named []*model.Declaration
	// online is set if the cluster may be read: when it was just planned against, or with --server.
	online bool
	// app returns the objects of the synthesized stacks.
	app func() []*model.Declaration
}

// customUpdates runs the CEL rules on oldSelf over each custom resource that the plan updates.
func (f finder) customUpdates(ctx context.Context, stderr io.Writer) (findings []diag.Finding) {
	type key struct {
		provider string
		kind     model.Kind
	}
	definitions, secrets := map[key]*custom.Definition{}, secret.Mask(f.planned.Secrets)
	for _, c := range f.planned.Changes {
		if c.Action != updates.Update || !c.IsManifest() || !strings.Contains(c.After.Kind.Group, ".") {
			continue
		}
		definition, sought := definitions[key{c.Provider, c.After.Kind}]
		if !sought {
			definition = f.find(ctx, c)
			definitions[key{c.Provider, c.After.Kind}] = definition
			if mayBeBuiltIn := strings.HasSuffix(c.After.Kind.Group, ".k8s.io"); definition == nil && !mayBeBuiltIn {
				_, _ = fmt.Fprintf(stderr, "notice: no definition of %s was found, so its rules on changes did not run; name it with --crds\n", printable(c.After.Kind.Name))
			}
		}
		for _, found := range definition.CheckUpdate(dataOf(c.Before), dataOf(c.After)) {
			found.Subject, found.Message = c.Address, secrets.Replace(found.Message)
			found.Remedy = "Undo that change, or have Terraform replace the object."
			findings = append(findings, found.Finding)
		}
	}
	return findings
}

// find prefers the definition that will be in force when the object is applied. It returns nil if there is none.
func (f finder) find(ctx context.Context, c *updates.Change) *custom.Definition {
	var inPlan []*model.Declaration
	for _, other := range f.planned.Changes {
		if other.After != nil && other.Provider == c.Provider {
			inPlan = append(inPlan, other.After.Declaration)
		}
	}
	if d := definitionOf(c.After.Kind, append(inPlan, f.named...)); d != nil {
		return d
	}
	if f.online {
		if body, err := f.fetch(ctx, c); err == nil {
			return custom.DefinitionOf(body)
		}
	}
	return definitionOf(c.After.Kind, f.app())
}

func definitionOf(kind model.Kind, among []*model.Declaration) *custom.Definition {
	for _, declared := range among {
		spec := model.NewObject(declared).Get("spec")
		if spec.Get("group").Text() == kind.Group && spec.Get("names.kind").Text() == kind.Name {
			return custom.DefinitionOf(declared.Body.Data())
		}
	}
	return nil
}

// fetch reads a definition from the cluster, as the provider has done to plan its object.
func (f finder) fetch(ctx context.Context, c *updates.Change) (body map[string]any, err error) {
	server, err := connect(f.planned, f.root, c.Provider)
	if err != nil {
		return nil, err
	}
	resource, err := server.resource(ctx, c.After)
	if err != nil {
		return nil, err
	}
	definitions := server.client.Resource(apiextensionsv1.SchemeGroupVersion.WithResource("customresourcedefinitions"))
	return content(definitions.Get(ctx, resource.Name+"."+c.After.Kind.Group, metav1.GetOptions{}))
}

// newFinder must see the options before a plan takes the place of their stack.
func (o *Options) newFinder() (finder, error) {
	output := o.Source.Output
	f := finder{online: o.Source.Plan == "" || o.Server, app: sync.OnceValue(func() []*model.Declaration {
		app, err := stacks.Load(stacks.Source{Output: output, AllStacks: true})
		if err != nil { // A plan need not come from an app.
			return nil
		}
		return sent.DeclareAll(app.Resources)
	})}
	if len(o.CRDs) == 0 {
		return f, nil
	}
	files := manifest.Files(o.CRDs...)
	set, err := manifest.Load(manifest.Options{CRDs: files}, files) // The option refuses a bad definition, or none.
	if err != nil {
		return f, fmt.Errorf("--crds: %w", err)
	}
	for _, loaded := range set.Objects {
		f.named = append(f.named, sent.Declare(&inspect.Resource{}, tree.Build(loaded.Config)))
	}
	return f, nil
}
