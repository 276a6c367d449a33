package updates

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/base/shell"
	"github.com/kubesynth/kubesynth/internal/k8s/guard"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// DataLoss is the name of the rule on what deletes data.
const DataLoss = "data-loss"

var dataLoss = newRule(DataLoss, diag.Error,
	"No claim, PersistentVolume, Namespace, CRD or custom resource with storage is deleted or replaced, and no StatefulSet's retention policy deletes claims.",
	func(r *run, c *Change) {
		ifMeant := " Pass " + shell.Join("--allow", DataLoss+":"+c.Address) + " if the data may go."
		switch {
		case c.Action == Update && dropsClaims(c):
			r.reportAt(c.After.Get("spec.replicas"), "goes down, and the retention policy then deletes the claims of the pods that go, with their data",
				`Set whenScaled to "Retain" in an apply of its own first.`+ifMeant)
		case !c.Destroys() || c.lost() == "":
		case c.Action == Replace:
			r.report(loss(c), avoidance(c)+ifMeant)
		default:
			r.report(loss(c), "To keep it, declare it again, or have a removed block with destroy = false forget it."+ifMeant)
		}
	})

// LosesData reports whether data goes with the change.
func (c *Change) LosesData() bool {
	return c.Action == Update && !c.IsPatch() && dropsClaims(c) || c.Destroys() && c.lost() != ""
}

// Loss says what a plan does to the object at an address, for which a guard has stopped it.
func Loss(plan *Plan, address string) string {
	for _, c := range plan.Changes {
		if c.Address == address || c.Address == address+"[0]" {
			return loss(c)
		}
	}
	return "A guard has stopped the plan"
}

func loss(c *Change) string {
	object := c.Object().String()
	switch {
	case c.Action == Create:
		return object + " is missing from the cluster, and would be made anew"
	case !c.Destroys():
		return object + " changes in a way that its guard does not allow"
	}
	lost := c.lost()
	switch object = c.Before.String(); {
	case c.Action == Replace && lost != "":
		return fmt.Sprintf("%s is replaced%s, which deletes %s", object, cause(c), lost)
	case c.Action == Replace:
		return object + " is replaced" + cause(c)
	case lost != "":
		return object + " is deleted, and with it " + lost
	}
	return object + " is deleted"
}

// lost returns the data that goes if Before is deleted, or "".
func (c *Change) lost() string {
	const mostNames = 5
	var names []string
	for _, key := range c.Takes[:min(len(c.Takes), mostNames)] {
		names = append(names, key.String())
	}
	if more := len(c.Takes) - mostNames; more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	if names == nil {
		return lostWith(c.Before)
	}
	return cmp.Or(lostWith(c.Before), "the claims that it owns") + ": " + strings.Join(names, ", ")
}

// HoldsData reports whether a replacement of the object would certainly lose data.
func (c *Change) HoldsData() bool { return c.lost() != "" }

// lostWith returns the data that goes with an object, or "".
func lostWith(o *model.Object) string {
	switch {
	case o.Kind == model.Claim:
		return "the hold on its volume, whose data goes too unless the reclaim policy is Retain"
	case o.Kind == model.Volume && o.Get("spec.persistentVolumeReclaimPolicy").Text() == "Retain":
		return "the cluster's link to the data, which stays on the storage"
	case o.Kind == model.Volume:
		return "the data on it"
	case o.Kind == model.Namespace:
		return "every object and claim in it"
	case o.Kind == model.Definition:
		return "every object of its kind"
	case guard.AsksForStorage(o):
		return "the storage that its operator keeps for it"
	case deletesClaims(o, "whenDeleted"):
		return "its claims and their data, as its retention policy says"
	}
	return ""
}

func deletesClaims(o *model.Object, when string) bool {
	return o.Kind == model.StatefulSet && o.Get("spec.volumeClaimTemplates").IsKnown() &&
		o.Get("spec.persistentVolumeClaimRetentionPolicy").Get(when).Text() == "Delete"
}

func dropsClaims(c *Change) bool {
	before, _ := c.Before.Get("spec.replicas").Int(1)
	after, known := c.After.Get("spec.replicas").Int(before)
	return deletesClaims(c.After, "whenScaled") && known && after < before
}

// Replacement is the name of the rule on what is made anew.
const Replacement = "replacement"

var replacement = newRule(Replacement, diag.Warning,
	"No object but a Job is deleted and made anew, which interrupts what it does.",
	func(r *run, c *Change) {
		if c.Action == Replace && !c.CreatesFirst && !r.failed && c.Before.Kind != model.Job {
			r.report(fmt.Sprintf("%s is replaced%s, so %s", c.Before.String(), cause(c), Outage(c.Before.Kind)), avoidance(c))
		}
	})

// Outage says what a replacement does to an object.
func Outage(kind model.Kind) string {
	return cmp.Or(outages[kind], "it is missing until the new one is made")
}

// IsHarmlessToReplace reports whether nothing that runs depends on an object of a kind from moment to moment, or it has no other way to change.
func IsHarmlessToReplace(kind model.Kind) bool {
	return kind == model.Job || kind == model.Pod || outages[kind] == "" && !kind.IsCustom()
}

const podsStop = "all its pods stop before new ones start"

var outages = map[model.Kind]string{
	model.DaemonSet: podsStop, model.Deployment: podsStop, model.ReplicaSet: podsStop, model.ReplicationController: podsStop, model.StatefulSet: podsStop,
	model.Pod:            "it stops before the new one starts",
	model.CronJob:        "its running Jobs stop",
	model.Service:        "traffic stops, and the addresses and ports that the cluster gave it may change",
	model.Ingress:        "traffic stops, and its address may change",
	model.NetworkPolicy:  "it does not hold until the new one is made",
	model.ServiceAccount: "the tokens that its pods have stop working",
}

const tainted = "replace_because_tainted"

// IsTainted reports whether an object is replaced because its creation failed, or someone has tainted it.
func (c *Change) IsTainted() bool { return c.Reason == tainted }

// IsRequested reports whether a replacement is someone's wish, and not the provider's way to make an edit.
func (c *Change) IsRequested() bool {
	return c.Action == Replace && (c.IsTainted() || c.Reason == "replace_by_request" || c.Reason == "replace_by_triggers")
}

// cause continues "is replaced".
func cause(c *Change) string {
	switch {
	case c.IsTainted():
		return " because it is tainted"
	case len(c.Forcing) > 0:
		return " because of a change to " + strings.Join(c.Forcing, ", ")
	case c.Reason == "replace_by_request":
		return " because of -replace"
	case c.Reason == "replace_by_triggers":
		return " because of replace_triggered_by"
	}
	return ""
}

func avoidance(c *Change) string {
	switch {
	case c.IsTainted():
		return "If the object is sound, run: " + shell.Join("terraform", "untaint", c.Address) + "\nkubesynth deploy keeps one that a failed rollout has tainted."
	case len(c.Forcing) == 0:
		return "Check that this is meant."
	default:
		return "To avoid that, undo the change, or add a second object under a new name and move over to it."
	}
}
