// Package direct changes an object through the API, where the provider would fail at an edit, leave some of it undone,
// replace the object needlessly, or erase what others have written.
package direct

import (
	"cmp"
	"context"
	"encoding/base64"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubesynth/kubesynth/internal/cli/cluster"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/load/plan"
	"github.com/kubesynth/kubesynth/internal/k8s/merge"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/k8s/updates"
)

// Edit is what one object is to become.
type Edit struct {
	merge.Result
	// Open is set while some of its values are known only after other steps.
	Open bool
	// Reroutes is set, once it has been tried, for a Service that changes its way to pods that get traffic.
	Reroutes bool

	server  *cluster.Cluster
	change  *updates.Change
	live    *unstructured.Unstructured
	request merge.Request
	// wanted has the unknown values that the request lacks. stale is set if the provider would keep an old value.
	wanted merge.Object
	stale  bool

	spelling merge.Spelling
	// next is the server's answer to a dry run, and shown the same in the live object's spelling.
	next, shown merge.Object
	// keepsSpelling is set if the server takes only that spelling.
	keepsSpelling bool
	// quiet is set if the pod template changes and the pods need not.
	quiet bool
	// regrowth is nil unless a StatefulSet must be made anew around its pods.
	regrowth *regrowth
	ports    []portChange
}

// Options say what a plan does not.
type Options struct {
	// Arrives is set if the state's record was not made by the object's own applies.
	Arrives bool
	// DataChanges is set if a ConfigMap or a Secret changes before the object.
	DataChanges bool
}

// New returns the edit that gives a live object a change's configuration. It is nil if a write-only value cannot be worked out.
func New(planned *plan.Plan, c *updates.Change, server *cluster.Cluster, live *unstructured.Unstructured, options Options) *Edit {
	e := &Edit{server: server, change: c, live: live, spelling: merge.Spelling{DataChanges: options.DataChanges}}
	e.wanted, e.stale = planned.Wanted(c)
	if !withWriteOnly(planned, c, e.wanted) {
		return nil
	}
	e.wanted = asStored(e.wanted)
	e.request = merge.Request{Live: live.Object, Manager: c.Manager(), Ignores: planned.Ignores(c.Provider)}
	e.request.Want, _ = e.known(e.wanted, live.Object).(merge.Object)
	if last, _ := c.Terraform.Before.Get("manifest").Data().(merge.Object); c.IsManifest() && !options.Arrives && !c.LacksSchema() && last != nil {
		e.request.Last = asStored(last)
	}
	e.Result = e.request.Merge()
	return e
}

func withWriteOnly(planned *plan.Plan, c *updates.Change, wanted merge.Object) (known bool) {
	for _, field := range c.Resource.Root().Fields {
		if field.WriteOnly != "" && !updates.IsZero(c.Terraform.After.Get(field.WriteOnly+"_revision")) {
			if wanted[field.API.Name], known = planned.WriteOnly(c, field.WriteOnly); !known {
				return false
			}
		}
	}
	return true
}

// asStored moves what the server would, and leaves out what the provider only seems to send.
func asStored(o merge.Object) merge.Object {
	if spec, _ := o["spec"].(merge.Object); o["apiVersion"] == "batch/v1" && o["kind"] == model.Job.Name && spec["manualSelector"] != true {
		delete(spec, "selector")
	}
	if o["apiVersion"] != "v1" || o["kind"] != model.Secret.Name || o["stringData"] == nil {
		return o
	}
	texts, areKnown := o["stringData"].(merge.Object)
	data, _ := o["data"].(merge.Object)
	for key, value := range texts {
		if text, isText := synthesized.AsTemplate(value); isText {
			texts[key] = base64.StdEncoding.EncodeToString([]byte(text))
		}
	}
	for key, value := range data {
		if _, isText := texts[key]; areKnown && !isText {
			texts[key] = value
		}
	}
	if _, isOpen := o["data"].(tree.Unknown); !isOpen {
		o["data"] = o["stringData"]
	}
	delete(o, "stringData")
	return o
}

// known has the live object's value in place of each unknown one.
func (e *Edit) known(wanted, live any) any {
	switch wanted := wanted.(type) {
	case tree.Unknown:
		e.Open = true
		return live
	case merge.Object:
		entries := merge.Object{}
		for key, entry := range wanted {
			if entry = e.known(entry, synthesized.Dig(live, key)); entry != nil {
				entries[key] = entry
			}
		}
		return entries
	case []any:
		list := []any{}
		for i, item := range wanted {
			if item = e.known(item, itemOf(live, i)); item != nil {
				list = append(list, item)
			}
		}
		return list
	}
	return wanted
}

func itemOf(list any, index int) any {
	if items, _ := list.([]any); index < len(items) {
		return items[index]
	}
	return nil
}

// withUnknown is the reverse of known.
func withUnknown(object, wanted any) any {
	switch wanted := wanted.(type) {
	case tree.Unknown:
		return wanted
	case merge.Object:
		if entries, isObject := object.(merge.Object); isObject {
			for key := range wanted {
				if entry := withUnknown(entries[key], wanted[key]); entry != nil {
					entries[key] = entry
				}
			}
		}
	case []any:
		for i, item := range wanted {
			if itemOf(object, i) != nil {
				object.([]any)[i] = withUnknown(itemOf(object, i), item)
			}
		}
	}
	return object
}

// IsHidden reports whether there may be something to do that the plan does not show.
func (e *Edit) IsHidden() bool {
	return e.stale || e.Undoes || e.MissesRevision()
}

// MissesRevision reports whether a write-only Secret's values are to change, and its revision does not.
func (e *Edit) MissesRevision() bool {
	isWriteOnly, isRevised := e.change.Revision()
	return isWriteOnly && !isRevised && e.RewritesData()
}

// RewritesData reports whether the data of a ConfigMap or a Secret is to change.
func (e *Edit) RewritesData() bool {
	differs := func(name string) bool {
		return !merge.Holds(e.Object[name], e.live.Object[name]) || !merge.Holds(e.live.Object[name], e.Object[name])
	}
	return differs("data") || differs("binaryData")
}

// Try asks the server what would come of the edit. Its refusal is a status error.
func (e *Edit) Try(ctx context.Context) (err error) {
	kind := e.change.After.Kind
	if e.spelling.MountsToken = true; e.change.After.MakesPods() {
		e.spelling.MountsToken = e.accountMountsToken(ctx)
	}
	e.next, err = e.dryRun(ctx, e.Object)
	if apierrors.IsInvalid(err) && !kind.IsCustom() {
		e.keepsSpelling = true
		if e.next, err = e.dryRun(ctx, e.target(e.live)); apierrors.IsInvalid(err) && kind == model.StatefulSet {
			err = e.tryRegrowth(ctx, err)
		}
	}
	if err != nil {
		return err
	}
	if e.shown = e.next; !kind.IsCustom() {
		e.shown = e.spelling.AsLive(e.live.Object, e.next)
	}
	if template := templateOf(e.live.Object); rollsOut(kind) && !e.Open && merge.Equal(templateOf(e.shown), template) && !merge.Equal(templateOf(e.next), template) {
		if e.quiet = e.mayKeepPods(ctx); !e.quiet {
			e.shown = e.next
		}
	}
	if kind == model.Service {
		e.findRerouting(ctx)
	}
	return e.staysHeadless()
}

func (e *Edit) dryRun(ctx context.Context, target merge.Object) (merge.Object, error) {
	w := cluster.Editing(e.live, merge.Clone(target))
	next, _, err := e.server.DryRun(ctx, cluster.RefTo(e.live), w)
	if err != nil {
		return nil, err
	}
	return next.Object, nil
}

// target returns what to send for some version of the object.
func (e *Edit) target(live *unstructured.Unstructured) merge.Object {
	request := e.request
	request.Live = live.Object
	target := request.Merge().Object
	if e.keepsSpelling {
		return e.spelling.AsLive(live.Object, target)
	}
	return target
}

func (e *Edit) accountMountsToken(ctx context.Context) bool {
	name, _ := merge.PodSpec(e.Object)["serviceAccountName"].(string)
	account, err := e.server.Get(ctx, cluster.Ref{APIVersion: "v1", Kind: model.ServiceAccount.Name, Namespace: e.live.GetNamespace(), Name: cmp.Or(name, fields.DefaultAccount)})
	return err != nil || account.Object["automountServiceAccountToken"] != false
}

// staysHeadless returns a refusal for the one value that the server keeps in silence.
func (e *Edit) staysHeadless() error {
	if ip := func(o merge.Object) any { return synthesized.Dig(o, "spec", "clusterIP") }; e.change.After.Kind != model.Service || ip(e.next) != "None" || ip(e.Object) == "None" {
		return nil
	}
	return apierrors.NewInvalid(e.live.GroupVersionKind().GroupKind(), e.live.GetName(),
		field.ErrorList{field.Forbidden(field.NewPath("spec", "clusterIP"), "a Service that was made headless stays so")})
}

// Sides returns the object before and after an edit that has been tried, for people.
func (e *Edit) Sides() (before, after merge.Object) {
	before, after = merge.Written(e.live.Object), withUnknown(merge.Written(e.shown), e.wanted).(merge.Object)
	if e.change.After.MakesPods() { // It repeats serviceAccountName.
		delete(merge.PodSpec(before), "serviceAccount")
		delete(merge.PodSpec(after), "serviceAccount")
	}
	return before, after
}

// Matters reports whether the object is to mean something else. IsDone is false also if only its spelling differs.
func (e *Edit) Matters() bool {
	return e.Open || !merge.Equal(merge.Written(e.shown), merge.Written(e.live.Object))
}

// IsDone reports whether the object is as it should be.
func (e *Edit) IsDone() bool {
	return !e.Open && merge.Equal(merge.Written(e.next), merge.Written(e.live.Object))
}

// Next returns what a tried edit leaves, without the status and the server's notes.
func (e *Edit) Next() merge.Object { return merge.Written(e.next) }

// Send carries out an edit that has been tried.
func (e *Edit) Send(ctx context.Context) (err error) {
	switch {
	case e.IsDone():
	case e.regrowth != nil:
		err = e.regrow(ctx)
	case e.Reroutes:
		err = e.sendRerouted(ctx)
	case e.quiet:
		err = e.sendQuietly(ctx)
	default:
		_, err = e.server.Update(ctx, cluster.RefTo(e.live), e.target)
	}
	return err
}

// MayCreate returns the server's refusal of a new object in the place of the live one, or nil.
func (e *Edit) MayCreate(ctx context.Context) error {
	_, _, err := e.server.DryRun(ctx, cluster.RefTo(e.live), cluster.Write{Method: cluster.Create, Body: merge.Clone(e.request.Want)})
	// The server looks for a namesake last, and the old object also holds its addresses and ports.
	if apierrors.IsAlreadyExists(err) || err != nil && (strings.Contains(err.Error(), "already allocated") || strings.Contains(err.Error(), "exceeded quota")) {
		return nil
	}
	return err
}
