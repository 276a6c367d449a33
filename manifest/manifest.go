// Package manifest loads Kubernetes manifests as typed configs, which you can look up, change and
// add to a stack. Terraform then creates the objects that kubectl apply would have.
//
// An object that the provider's own resource would change, or that has none, becomes a
// kubernetes_manifest, with a notice that names the reason. Loading needs no Node.js unless it is
// given a reference.
//
// [NewRelease] has Helm install a chart instead.
package manifest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/catalog"
	"github.com/kubesynth/kubesynth/internal/k8s/load/mapping"
	"github.com/kubesynth/kubesynth/internal/k8s/load/object"
	"github.com/kubesynth/kubesynth/internal/k8s/load/origin"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// Options change how objects are loaded. The zero value is ready to use.
type Options struct {
	// Namespace is for the namespaced objects that name none. Empty means "default". It may be a reference.
	Namespace string
	// Strict makes it an error when an object needs kubernetes_manifest.
	Strict bool
	// Import adopts objects that are already in the cluster, through import blocks.
	Import bool
	// Wait leaves on the provider's waiting for rollouts, Jobs, Pods, claims and load balancers.
	// Without it, apply returns as soon as the objects exist, as kubectl does.
	Wait bool
	// Forms pins objects to typed resources or to kubernetes_manifest, and adopts those that changed.
	Forms *Forms
	// CRDs has CustomResourceDefinitions to read but not deploy. Like those in the input, each decides
	// whether its kind is namespaced, and its objects are checked against it. Other objects in it are ignored.
	CRDs Source
}

// Load reads all sources as one input. It reports every fault that it finds, each as an [*Error].
func Load(options Options, sources ...Source) (*Set, error) {
	crds, err := readUndeployed(options.CRDs)
	if err != nil {
		return nil, err
	}
	in, namespace, err := readSources(options.Namespace, sources, crds.objects...)
	if err != nil {
		return nil, err
	}
	scopeNotices := object.SetNamespaces(in.objects, namespace, crds.objects...)
	chosen, choiceErr := options.Forms.choose(in.objects)
	if err := asError(slices.Concat(chosen.unknownFields(in.objects), in.faults, duplicates(in.objects))); err != nil {
		return nil, err
	}
	if len(in.objects)+in.leftOut == 0 {
		return nil, &Error{Place: Place{File: strings.Join(in.files, ", ")}, Message: "no Kubernetes objects found; expected YAML or JSON with apiVersion and kind"}
	}

	if choiceErr != nil {
		return nil, choiceErr
	}
	resources := mapping.Map(in.objects, mapping.Options{
		Wait: options.Wait, Import: options.Import, Refusals: origin.Refusals,
		Choices: chosen.forMapping, OneForm: options.Forms != nil && options.Forms.NoRemovedBlocks,
	})
	if err := chosen.broken(resources); err != nil {
		return nil, err
	}
	if options.Strict {
		if err := asError(fallbacks(resources, "needs kubernetes_manifest, which the strict option forbids: ")); err != nil {
			return nil, err
		}
	}
	if err := in.finish(resources); err != nil {
		return nil, err
	}
	set := &Set{}
	set.notice(in.notices)
	set.notice(fallbacks(resources, "becomes a kubernetes_manifest, which needs the cluster at plan time: "))
	set.notice(scopeNotices)
	added := make(map[*mapping.Resource]*Object, len(resources))
	for _, resource := range resources {
		set.notice(resource.Notices)
		if err := set.add(resource, added); err != nil {
			return nil, err
		}
	}
	crds.addChecks(resources, added)
	return set, nil
}

func duplicates(objects []*object.Object) (faults []diag.Finding) {
	first := make(map[model.Key]*object.Object, len(objects))
	for _, o := range objects {
		if earlier, seen := first[o.Key()]; seen {
			faults = append(faults, o.Finding(diag.Error, "metadata.name", fmt.Sprintf("already defined at %s; remove or rename one of them", earlier.Position)))
			continue
		}
		first[o.Key()] = o
	}
	return faults
}

func fallbacks(resources []*mapping.Resource, outcome string) (notices []diag.Finding) {
	for _, resource := range resources {
		for _, reason := range resource.Reasons {
			reason.Message = outcome + reason.Message
			notices = append(notices, reason)
		}
	}
	return notices
}

func (s *Set) notice(notices []diag.Finding) {
	for _, notice := range notices {
		s.Notices = append(s.Notices, noticeOf(notice))
	}
}

func asError(faults []diag.Finding) error {
	errs := make([]error, len(faults))
	for i, fault := range faults {
		errs[i] = new(Error(noticeOf(fault)))
	}
	return errors.Join(errs...)
}

// add appends a resource's object after those that it depends on.
func (s *Set) add(resource *mapping.Resource, added map[*mapping.Resource]*Object) error {
	if added[resource] != nil {
		return nil
	}
	source := resource.Object
	o := &Object{
		Place:       Place(source.Position),
		APIVersion:  source.Type.GroupVersion().String(),
		Kind:        source.Type.Kind,
		Namespace:   source.Meta.Namespace,
		Name:        string(source.Key().Name),
		ID:          resource.ID,
		Type:        resource.Type,
		Config:      catalog.Resources[resource.Type].NewConfig(),
		ImportID:    resource.ImportID,
		FormerTypes: slices.DeleteFunc(slices.Clone(resource.Forms), func(form string) bool { return form == resource.Type }),
		origin:      origin.New(resource),
		isHook:      source.Hook().Applies(),
	}
	added[resource] = o
	if err := tree.Decode(resource.Attributes, o.Config); err != nil {
		return asError([]diag.Finding{source.Finding(diag.Error, "", err.Error())})
	}
	setLifecycle(o.Config, resource.Lifecycle)
	o.noteUnstable(source.Unstable)
	for _, dependency := range resource.DependsOn {
		if err := s.add(dependency, added); err != nil {
			return err
		}
		o.DependsOn = append(o.DependsOn, added[dependency])
	}
	s.Objects = append(s.Objects, o)
	return nil
}
