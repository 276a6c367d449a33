package updates

import (
	"fmt"
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// transitions has the updates that the API server refuses only for some values.
var transitions = map[model.Kind]func(*run, *Change){
	model.Claim: claimUpdate, model.Volume: volumeUpdate, model.Service: serviceUpdate,
	model.ConfigMap: sealedData, model.Secret: sealedData,
	model.Pod: podUpdate, model.Job: jobUpdate,
	model.Deployment: strategyUpdate, model.StatefulSet: strategyUpdate,
	roleBinding: keptAPIGroup, clusterRoleBinding: keptAPIGroup,
	model.Definition: definitionUpdate,
}

// forbidOnceSet reports a change to fields that may be filled in, but then stay.
func (r *run) forbidOnceSet(names ...string) {
	for _, name := range names {
		if r.change.Before.Get(name).IsKnown() {
			r.forbid(name)
		}
	}
}

const storage = "spec.resources.requests.storage"

// growth is positive if a claim's request goes up, and negative if it goes down.
func growth(c *Change) int {
	if order, valid := compareQuantities(c.After.Get(storage).Text(), c.Before.Get(storage).Text()); valid {
		return order
	}
	return 0
}

// classOf returns a claim's StorageClass if the plan has it.
func (r *run) classOf(claim *model.Object) *model.Object {
	class, _ := r.After.Find(claim.Scope(model.StorageClass), model.Name(claim.Get("spec.storageClassName").Text()))
	return class
}

func claimUpdate(r *run, c *Change) {
	r.forbidOnceSet("spec.volumeName", "spec.storageClassName")
	const newClaim = "Undo the edit, or add a second claim and copy the data over."
	switch size, class := c.After.Get(storage), r.classOf(c.After); {
	case growth(c) < 0:
		r.reportAt(size, "goes down, and a claim cannot shrink", newClaim)
	case growth(c) == 0:
	case c.Before.Get("spec.volumeName").Text() == "":
		r.reportAt(size, "goes up, and the API server lets a claim grow only once it is bound",
			fmt.Sprintf("Wait until it is bound. An unbound claim has no data, so you can also plan with -replace='%s'.", c.Address))
	case c.Before.Get("spec.storageClassName").Text() == "":
		r.reportAt(size, "goes up, and a claim without a StorageClass cannot grow", newClaim)
	case class != nil && class.Get("allowVolumeExpansion").Is("true") == model.No:
		r.reportAt(size, "goes up, and the claim's StorageClass does not allow volume expansion", "Allow it in the class first, if its driver can expand volumes. "+newClaim)
	}
}

// ClaimGrowth names the rule whose question an API server answers.
const ClaimGrowth = "claim-growth"

var claimGrowth = newRule(ClaimGrowth, diag.Warning,
	"A claim that grows has a StorageClass that the plan shows, so that it is known to allow expansion.",
	func(r *run, c *Change) {
		if c.Action == Update && c.After.Kind == model.Claim && !r.failed && growth(c) > 0 && r.classOf(c.After) == nil {
			r.reportAt(c.After.Get(storage), "goes up, which fails unless the claim's StorageClass allows volume expansion, and the plan does not have that class",
				"Pass --server to ask the cluster.")
		}
	})

func volumeUpdate(r *run, _ *Change) {
	r.forbidOnceSet("spec.nodeAffinity", "spec.csi.controllerExpandSecretRef")
}

func sealedData(r *run, c *Change) {
	if c.Before.Get("immutable").Text() == "true" && c.IsManifest() {
		r.forbid("immutable", "data", "binaryData")
	}
}

func serviceUpdate(r *run, c *Change) {
	before, after := c.Before.Get("spec"), c.After.Get("spec")
	oldType, newType := before.Get("type").Text(), after.Get("type").Text()
	if oldType == "ExternalName" || newType == "ExternalName" {
		return
	}
	// The server keeps what it has assigned where an update leaves it out.
	changes := func(field string) bool { return after.Get(field).IsKnown() && before.Get(field).IsKnown() }
	headless := before.Get("clusterIP").Text() == "None"
	if changes("clusterIP") {
		r.forbid("spec.clusterIP")
	}
	if headless && !r.failed && (newType == "NodePort" || newType == "LoadBalancer") {
		r.reportAt(after.Get("type"), "needs a cluster IP, and a Service that was made headless stays so", remedyFor(c, false))
	}
	for _, field := range []string{"clusterIPs", "ipFamilies"} {
		if old, now := firstOf(before.Get(field)), firstOf(after.Get(field)); !headless && !r.failed && old != "" && now != "" && old != now {
			r.reportAt(after.Get(field), "starts with another item, and the first cannot change", remedyFor(c, false))
		}
	}
	if oldType == "LoadBalancer" && newType == oldType {
		r.forbid("spec.loadBalancerClass")
		if changes("healthCheckNodePort") && after.Get("externalTrafficPolicy").Text() == "Local" {
			r.forbid("spec.healthCheckNodePort")
		}
	}
	if newType == "NodePort" || newType == "LoadBalancer" {
		keptNodePorts(r, after.Get("ports"))
	}
}

func firstOf(list model.Value) string {
	for first := range list.Items() {
		return first.Text()
	}
	return ""
}

func keptNodePorts(r *run, ports model.Value) {
	taken := map[[2]string]bool{}
	for port := range ports.Items() {
		key := [2]string{port.Get("nodePort").Text(), port.Get("protocol").Text()}
		if key[0] != "" && taken[key] {
			r.reportAt(port.Get("nodePort"), "is also that of an earlier port, since a port that names none keeps the one that its index had",
				"Add new ports at the end, or give each its node port.")
		}
		taken[key] = true
	}
}

func podUpdate(r *run, c *Change) {
	if !c.IsManifest() { // The provider replaces a Pod for most edits, and sends only images and the deadline.
		podDeadline(r, c)
		return
	}
	mutable := " spec.containers.image spec.initContainers.image spec.activeDeadlineSeconds spec.tolerations spec.schedulingGates"
	if c.Before.Get("spec.schedulingGates").IsKnown() {
		mutable += " spec.nodeSelector spec.affinity.nodeAffinity"
	}
	r.forbid("spec" + mutable)
	podDeadline(r, c)
	before, after := c.Before.Body.Get("spec"), c.After.Body.Get("spec")
	if lacksAny(after.Get("tolerations"), before.Get("tolerations"), "key", "value", "effect") {
		r.reportAt(c.After.Get("spec.tolerations"), "loses or changes a toleration, and a Pod can only gain them", remedyFor(c, false))
	}
	if lacksAny(before.Get("schedulingGates"), after.Get("schedulingGates"), "name") {
		r.reportAt(c.After.Get("spec.schedulingGates"), "gains a gate, and a Pod can only lose them", remedyFor(c, false))
	}
}

// lacksAny reports whether a list certainly lacks one of some objects, which are told apart by their keys.
func lacksAny(list, wanted *node, keys ...string) bool {
	return !isOpen(list) && slices.ContainsFunc(Items(wanted), func(want *node) bool {
		return !slices.ContainsFunc(Items(list), func(have *node) bool {
			return !slices.ContainsFunc(keys, func(key string) bool {
				a, b := have.Lookup(key), want.Lookup(key)
				return !a.IsUnknown() && !b.IsUnknown() && !a.Equals(b)
			})
		})
	})
}

func podDeadline(r *run, c *Change) {
	deadline := c.After.Get("spec.activeDeadlineSeconds")
	before, _ := c.Before.Get("spec.activeDeadlineSeconds").Int(0)
	if after, known := deadline.Int(before + 1); before > 0 && known && after > before {
		r.reportAt(deadline, "goes up or away, and a Pod's deadline can only come closer", remedyFor(c, false))
	}
}

func jobUpdate(r *run, c *Change) {
	if !c.IsManifest() {
		return
	}
	mutable := ""
	if c.Before.Get("spec.suspend").Text() == "true" {
		mutable = " spec.template.metadata.labels spec.template.metadata.annotations spec.template.spec.affinity.nodeAffinity " +
			"spec.template.spec.nodeSelector spec.template.spec.tolerations spec.template.spec.schedulingGates"
	}
	r.forbid("spec.template" + mutable)
	// An Indexed job can change its completions together with its parallelism.
	if spec := c.After.Get("spec"); spec.Get("completionMode").Text() != "Indexed" || spec.Get("completions").Text() != spec.Get("parallelism").Text() {
		r.forbid("spec.completions")
	}
}

// strategyUpdate finds the rollingUpdate that the server once filled in, and that goes with no other type.
func strategyUpdate(r *run, c *Change) {
	field := "spec.strategy"
	if c.After.Kind == model.StatefulSet {
		field = "spec.updateStrategy"
	}
	before, after := c.Before.Get(field), c.After.Get(field)
	if after.Get("type").Is("Recreate", "OnDelete") != model.Yes || before.Get("type").Text() == after.Get("type").Text() {
		return
	}
	// A typed StatefulSet's state has no strategy unless the config had one.
	if c.IsManifest() && after.Get("rollingUpdate").IsKnown() || !c.IsManifest() && c.After.Kind == model.StatefulSet && before.IsAbsent() {
		r.reportAt(after.Get("type"), "does not go with the rollingUpdate that the API server filled in, and the provider leaves that in place",
			"Write out the present strategy with its rollingUpdate and apply that. Then change the type and remove rollingUpdate.")
	}
}

func keptAPIGroup(r *run, c *Change) {
	for subject := range c.After.Get("subjects").Items() {
		if group := subject.Get("apiGroup"); subject.Get("kind").Text() == "ServiceAccount" && group.Text() != "" {
			r.reportAt(group, "stays from the user or group that had this index, and a ServiceAccount must have none",
				fmt.Sprintf("Add accounts at the end of the list, or have the binding made anew: plan with -replace='%s'.", c.Address))
		}
	}
}

// keptResources finds a request that stays from before and exceeds a new limit, or the reverse.
func keptResources(r *run, c *Change) {
	for _, container := range c.After.Containers() {
		requests, limits := container.Get("resources.requests"), container.Get("resources.limits")
		names, _ := requests.Keys()
		for _, name := range names {
			if order, valid := compareQuantities(requests.Key(name).Text(), limits.Key(name).Text()); valid && order > 0 {
				r.reportAt(requests.Key(name), "is above its limit, counting what stays from before", "Write out both the requests and the limits.")
			}
		}
	}
}

func definitionUpdate(r *run, c *Change) {
	for version := range c.Before.Get("spec.versions").Items() {
		if version.Get("storage").Text() == "true" && lacksAny(c.After.Get("spec.versions").Node, version.Node, "name") {
			r.reportAt(c.After.Get("spec.versions"), "loses the version that objects are stored in",
				"Keep it, with storage false, until the objects are migrated and status.storedVersions no longer has it.")
		}
	}
}
