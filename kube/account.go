package kube

import (
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/k8s/guard/lastapply"
	"github.com/kubesynth/kubesynth/internal/k8s/plugin"
	"github.com/kubesynth/kubesynth/kubernetes/rbac"
	"github.com/kubesynth/kubesynth/kubernetes/serviceaccountv1"
)

// Account gives the workload a service account of its own, and returns it, as for an annotation
// that ties it to a cloud identity. Grants, pull secrets and a [Token] do that by themselves.
// Other workloads run as "default".
func (w Workload) Account() Object[*serviceaccountv1.ServiceAccountV1Config, *serviceaccountv1.ServiceAccountV1] {
	defer lock()()
	held, t := w.call("Account")
	held.ensureAccount(t)
	return Object[*serviceaccountv1.ServiceAccountV1Config, *serviceaccountv1.ServiceAccountV1]{held.account}
}

func (w *workload) ensureAccount(t cursor) {
	if w.account != nil {
		return
	}
	if w.name == "default" {
		t.refuse(plugin.KubeArgument, "", `needs a service account named "default", which Kubernetes makes itself`, "Give the workload another name.")
	}
	w.account = w.newPart(w.namespace, "ServiceAccount", w.name).object
	config := &serviceaccountv1.ServiceAccountV1Config{Metadata: w.account.metadata(), AutomountServiceAccountToken: new(false)}
	// The provider can take a pull secret off an account, but not the last one off a pod.
	for i, secret := range w.template.PullSecrets {
		if at := t.in("PullSecrets" + entry(i)); at.reaches(secret.object) {
			w.account.arguments["ImagePullSecret"+entry(len(config.ImagePullSecret))] = at.argument
			config.ImagePullSecret = append(config.ImagePullSecret, &serviceaccountv1.ServiceAccountV1ImagePullSecret{Name: secret.object.nameReference()})
		}
	}
	create(w.account, serviceaccountv1.NewServiceAccountV1, config)
	w.spec.ServiceAccountName = w.account.nameReference()
	w.rebuild()
}

// subjects gives the pods a token, and returns their account for a binding.
func (w *workload) subjects(t cursor) []*rbac.Subject {
	w.ensureAccount(t)
	w.spec.AutomountServiceAccountToken = new(true)
	w.rebuild()
	return []*rbac.Subject{{Kind: new("ServiceAccount"), Name: w.account.nameReference(), Namespace: w.namespace.nameReference()}}
}

// rollWithPullSecrets has the pods roll when their account's pull secrets change. Kubernetes gives those only to a new pod.
func (w *workload) rollWithPullSecrets() {
	if w.account != nil && w.kind != "Job" && w.kind != "CronJob" {
		w.cluster.app.Add(inspect.Setting{Scope: w.cluster.stackPath, Value: lastapply.PullsThrough{Workload: w.address(), Account: w.account.address()}})
	}
}
