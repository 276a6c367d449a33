package check

import (
	"context"
	"fmt"
	"io"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/cli/cluster"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/custom"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/sent"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
	"github.com/kubesynth/kubesynth/manifest"
)

// customUpdates runs the CEL rules on oldSelf over each custom resource that the plan updates.
func (s *Stack) customUpdates(ctx context.Context, planned *Plan, stderr io.Writer) (findings []diag.Finding) {
	type key struct {
		provider string
		kind     model.Kind
	}
	definitions, secrets := map[key]*custom.Definition{}, planned.Mask()
	for _, c := range planned.Changes {
		if c.Action != updates.Update || !c.IsManifest() || !strings.Contains(c.After.Kind.Group, ".") {
			continue
		}
		definition, sought := definitions[key{c.Provider, c.After.Kind}]
		if !sought {
			definition = s.findDefinition(ctx, planned, c)
			definitions[key{c.Provider, c.After.Kind}] = definition
			if mayBeBuiltIn := strings.HasSuffix(c.After.Kind.Group, ".k8s.io"); definition == nil && !mayBeBuiltIn {
				_, _ = fmt.Fprintf(stderr, "notice: no definition of %s was found, so its rules on changes did not run; name it with --crds\n", diag.Line(c.After.Kind.Name))
			}
		}
		for _, found := range definition.CheckUpdate(dataOf(c.Before), dataOf(c.After), func() any { return s.statusOf(ctx, planned, c) }) {
			found.Subject, found.Message = c.Address, secrets.Replace(found.Message)
			found.Remedy = "Undo that change, or have Terraform replace the object."
			findings = append(findings, found.Finding)
		}
	}
	return findings
}

// statusOf returns an object's status, which no plan has.
func (s *Stack) statusOf(ctx context.Context, planned *Plan, c *updates.Change) any {
	if live := s.live(ctx, planned, c); live != nil {
		return live.Object["status"]
	}
	return tree.Unknown{}
}

// findDefinition prefers the definition that will be in force when the object is applied. It returns nil if there is none.
func (s *Stack) findDefinition(ctx context.Context, planned *Plan, c *updates.Change) *custom.Definition {
	var inPlan []*model.Declaration
	for _, other := range planned.Changes {
		if other.After != nil && other.Provider == c.Provider {
			inPlan = append(inPlan, other.After.Declaration)
		}
	}
	if d := definitionOf(c.After.Kind, append(inPlan, s.app.named...)); d != nil {
		return d
	}
	if s.isOnline() {
		if live := fetchDefinition(ctx, planned, c); live != nil {
			return live
		}
	}
	return definitionOf(c.After.Kind, s.app.Declared())
}

// declarationOf returns the definition of a kind, or nil.
func declarationOf(kind model.Kind, among []*model.Declaration) *model.Declaration {
	for _, declared := range among {
		spec := model.NewObject(declared).Get("spec")
		if spec.Get("group").Text() == kind.Group && spec.Get("names.kind").Text() == kind.Name {
			return declared
		}
	}
	return nil
}

func definitionOf(kind model.Kind, among []*model.Declaration) *custom.Definition {
	if declared := declarationOf(kind, among); declared != nil {
		return custom.DefinitionOf(declared.Body.Data())
	}
	return nil
}

// fetchDefinition returns the cluster's, or nil. It lists, since that is the right which the provider needs to plan the object.
func fetchDefinition(ctx context.Context, planned *Plan, c *updates.Change) (found *custom.Definition) {
	server, err := planned.Clusters.Of(c.Provider)
	if err != nil {
		return nil
	}
	if resource, err := server.Resource(ctx, cluster.RefOf(c.After)); err == nil {
		ref := cluster.Ref{APIVersion: model.Definition.Group + "/v1", Kind: model.Definition.Name, Name: resource.Name + "." + c.After.Kind.Group}
		_, _ = server.Each(ctx, ref, func(live *unstructured.Unstructured) { found = custom.DefinitionOf(live.Object) })
	}
	return found
}

// definitionsIn returns the objects in the files and folders of --crds.
func definitionsIn(paths []string) (named []*model.Declaration, _ error) {
	if len(paths) == 0 {
		return nil, nil
	}
	files := manifest.Files(paths...)
	set, err := manifest.Load(manifest.Options{CRDs: files}, files) // The option refuses a bad definition, or none.
	if err != nil {
		return nil, fmt.Errorf("--crds: %w", err)
	}
	for _, loaded := range set.Objects {
		named = append(named, sent.Declare(&inspect.Resource{}, tree.Build(loaded.Config)))
	}
	return named, nil
}
