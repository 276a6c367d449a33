package updates

import (
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/base/shell"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// The names of the rules on an update that does not take effect.
const (
	UpdateIgnored = "update-ignored"
	UpdateRefused = "update-refused"
)

var updateIgnored = newRule(UpdateIgnored, diag.Error,
	"An update has no edit that the provider reports as done and never sends.",
	func(r *run, c *Change) {
		for _, e := range c.edits(fields.Ignored) {
			r.reportIf(e.certain, e.at, "changes in the plan, but the provider does not send it: the object stays as it is, and every later plan shows the change again",
				remedyFor(c, e.isInClaimTemplate()))
		}
	})

var updateRefused = newRule(UpdateRefused, diag.Error,
	"An update has no edit that the API server or the provider refuses, such as one to an immutable field.",
	func(r *run, c *Change) {
		if c.Action != Update {
			return
		}
		if judge := transitions[c.After.Kind]; judge != nil {
			judge(r, c)
		}
		if c.After.MakesPods() {
			keptResources(r, c)
		}
		if r.failed {
			return
		}
		for _, e := range c.edits(fields.Refused) {
			r.reportIf(e.certain, e.at, "cannot be updated this way, so the apply fails", remedyFor(c, e.isInClaimTemplate()))
		}
		if !r.failed {
			r.forbid(immutable[c.After.Kind]...)
		}
	})

// forbid reports a change to any of some fields. A field may be followed by the parts of it that can change, after spaces.
func (r *run) forbid(rows ...string) {
	c := r.change
	for _, row := range rows {
		names := strings.Fields(row)
		d := c.differsIn(names[0], names[1:]...)
		if d == nil || !d.certain && !c.IsManifest() {
			continue
		}
		r.reportIf(d.certain, d.at, "is a change that the API server refuses once the object exists",
			remedyFor(c, strings.HasPrefix(d.field, "spec.volumeClaimTemplates")))
	}
}

func remedyFor(c *Change, inClaimTemplate bool) string {
	switch {
	case inClaimTemplate:
		return `kubesynth deploy grows the claims. For any other apply, raise each one's request with "kubectl patch pvc", ` +
			`run "kubectl delete statefulset NAME --cascade=orphan", which keeps the pods and the claims, and then apply.`
	case lostWith(c.Before) != "":
		return "Undo the edit, or add a second object under a new name and move the data over."
	default:
		return "Use kubesynth deploy, or undo the edit, or " + c.howToReplace()
	}
}

func (c *Change) howToReplace() string {
	return "plan with " + shell.Join("-replace="+c.Address) + " to have the object made anew."
}

func kind(group, name string) model.Kind { return model.Kind{Group: group, Name: name} }

var (
	ingressClass       = kind(model.Ingress.Group, "IngressClass")
	roleBinding        = kind(model.Role.Group, "RoleBinding")
	clusterRoleBinding = kind(model.Role.Group, "ClusterRoleBinding")
)

// immutable has what the API server never lets change, as forbid takes it. For a typed resource it
// is the last resort: the table of fields says more exactly what the provider makes of such an edit.
var immutable = map[model.Kind][]string{
	model.Claim:         {"spec spec.resources.requests.storage spec.volumeAttributesClassName spec.volumeName spec.storageClassName"},
	model.DaemonSet:     {"spec.selector"},
	model.Deployment:    {"spec.selector"},
	model.Job:           {"spec.selector", "spec.completionMode", "spec.podFailurePolicy", "spec.backoffLimitPerIndex", "spec.managedBy", "spec.successPolicy"},
	model.PriorityClass: {"value", "preemptionPolicy"},
	model.Quota:         {"spec.scopes"},
	model.ReplicaSet:    {"spec.selector"},
	model.RuntimeClass:  {"handler"},
	model.Secret:        {"type"},
	model.StatefulSet:   {"spec.selector", "spec.serviceName", "spec.podManagementPolicy", "spec.volumeClaimTemplates"},
	model.StorageClass:  {"provisioner", "parameters", "reclaimPolicy", "volumeBindingMode"},
	model.Volume: {"spec spec.capacity spec.accessModes spec.claimRef spec.persistentVolumeReclaimPolicy spec.storageClassName spec.mountOptions " +
		"spec.nodeAffinity spec.volumeAttributesClassName spec.csi.controllerExpandSecretRef"},
	model.Definition: {"spec.group", "spec.scope", "spec.names.kind", "spec.names.plural"},

	kind("certificates.k8s.io", "CertificateSigningRequest"): {"spec"},
	kind("certificates.k8s.io", "ClusterTrustBundle"):        {"spec.signerName"},
	kind("discovery.k8s.io", "EndpointSlice"):                {"addressType"},
	ingressClass:                                     {"spec.controller"},
	kind("networking.k8s.io", "IPAddress"):           {"spec.parentRef"},
	clusterRoleBinding:                               {"roleRef"},
	roleBinding:                                      {"roleRef"},
	kind("resource.k8s.io", "ResourceClaim"):         {"spec"},
	kind("resource.k8s.io", "ResourceClaimTemplate"): {"spec"},
	kind("storage.k8s.io", "CSIDriver"):              {"spec.attachRequired", "spec.volumeLifecycleModes"},
	kind("storage.k8s.io", "VolumeAttributesClass"):  {"driverName", "parameters"},
}
