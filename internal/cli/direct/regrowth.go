package direct

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubesynth/kubesynth/internal/cli/cluster"
	"github.com/kubesynth/kubesynth/internal/k8s/merge"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/k8s/syntax"
)

// A regrowth makes a StatefulSet anew around its pods and claims, for an edit that concerns neither's identity.
type regrowth struct {
	// fields are those of the spec that an update cannot change.
	fields merge.Object
	claims []growingClaim
}

type growingClaim struct {
	cluster.Ref
	size any
}

// GrowthError is the server's refusal to let one of a StatefulSet's claims grow.
type GrowthError struct{ error }

func (e GrowthError) Unwrap() error { return e.error }

func sizeOf(claim any) any { return synthesized.Dig(claim, "spec", "resources", "requests", "storage") }

func compareSizes(a, b any) int {
	first, _ := syntax.ParseQuantity(fmt.Sprint(a))
	second, _ := syntax.ParseQuantity(fmt.Sprint(b))
	return first.Cmp(second)
}

// tryRegrowth returns the refusal of an update, unless larger claims or a new policy for starting pods are its only cause.
func (e *Edit) tryRegrowth(ctx context.Context, refusal error) (err error) {
	target, live := e.target(e.live), merge.Clone(e.live.Object)["spec"].(merge.Object)
	spec := target["spec"].(merge.Object)
	wanted, _ := spec["volumeClaimTemplates"].([]any)
	templates, _ := live["volumeClaimTemplates"].([]any)
	if len(wanted) != len(templates) {
		return refusal
	}
	r := &regrowth{fields: merge.Object{"podManagementPolicy": cmp.Or[any](spec["podManagementPolicy"], "OrderedReady")}}
	spec["podManagementPolicy"] = live["podManagementPolicy"]
	for i, template := range templates {
		size, old := sizeOf(wanted[i]), sizeOf(template)
		if compareSizes(size, old) < 0 {
			return refusal
		}
		setSize(wanted[i], old)
		setSize(template, size)
		r.fields["volumeClaimTemplates"] = templates
	}
	if e.next, err = e.dryRun(ctx, target); err != nil {
		return err
	}
	maps.Copy(e.next["spec"].(merge.Object), r.fields)
	e.regrowth = r
	return e.findSmallClaims(ctx, templates)
}

func setSize(claim, size any) {
	if requests, _ := synthesized.Dig(claim, "spec", "resources", "requests").(merge.Object); requests != nil {
		requests["storage"] = size
	}
}

func (e *Edit) findSmallClaims(ctx context.Context, templates []any) error {
	_, err := e.server.Each(ctx, cluster.Ref{APIVersion: "v1", Kind: model.Claim.Name, Namespace: e.live.GetNamespace()}, func(claim *unstructured.Unstructured) {
		for _, template := range templates {
			if model.IsClaimOf(claim.GetName(), fmt.Sprint(synthesized.Dig(template, "metadata", "name")), e.live.GetName()) && compareSizes(sizeOf(claim.Object), sizeOf(template)) < 0 {
				e.regrowth.claims = append(e.regrowth.claims, growingClaim{cluster.RefTo(claim), sizeOf(template)})
			}
		}
	})
	for _, claim := range e.regrowth.claims {
		if err == nil {
			_, _, err = e.server.DryRun(ctx, claim.Ref, claim.write())
		}
	}
	if cluster.IsAnswer(err) {
		return GrowthError{err}
	}
	return err
}

func (c growingClaim) write() cluster.Write {
	return cluster.Write{Method: cluster.Merge, Body: merge.Object{"spec": merge.Object{"resources": merge.Object{"requests": merge.Object{"storage": c.size}}}}}
}

// IsRegrowth reports whether a tried edit gives a StatefulSet a new uid.
func (e *Edit) IsRegrowth() bool { return e.regrowth != nil }

// Notes says what a tried edit does beside changing fields.
func (e *Edit) Notes() (notes []string) {
	if e.regrowth == nil {
		return nil
	}
	for _, claim := range e.regrowth.claims {
		notes = append(notes, fmt.Sprintf("its claim %s grows to %s", claim.Name, claim.size))
	}
	return append(notes, "it is made anew, and keeps its pods and claims")
}

// regrow is not cut short by Ctrl-C. After a kill, the next deploy creates the StatefulSet, which takes up the pods all the same.
func (e *Edit) regrow(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Minute)
	defer cancel()
	for _, claim := range e.regrowth.claims {
		if _, err := e.server.Send(ctx, claim.Ref, claim.write()); err != nil {
			return err
		}
	}
	ref := cluster.RefTo(e.live)
	err := e.server.Orphan(ctx, ref, e.live.GetUID())
	for ; err == nil; time.Sleep(100 * time.Millisecond) {
		_, err = e.server.Get(ctx, ref)
	}
	if !apierrors.IsNotFound(err) {
		return err
	}
	next := e.Next()
	next["metadata"].(merge.Object)["managedFields"] = synthesized.Dig(e.next, "metadata", "managedFields")
	_, err = e.server.Send(ctx, ref, cluster.Write{Method: cluster.Create, Body: next})
	return err
}
