package apprules

import (
	"fmt"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

var declaredTwice = &rule{
	name:     "declared-twice",
	summary:  "No object is declared twice. Two stacks may be for two clusters, so a pair of them gets one warning.",
	severity: diag.Error,
	check: func(r *run) {
		type identity struct {
			scope model.Scope
			name  model.Name
		}
		first, warned := make(map[identity]*model.Object, len(r.Objects)), map[[2]string]bool{}
		var firstInStack memo[identity, *model.Object]
		for _, o := range r.Objects {
			if !o.Settled || !o.Name.Known() || !o.Namespace.Known() || o.Name == "" || o.Kind.Name == "" || isRequest(o) {
				continue
			}
			id := identity{o.Scope(o.Kind).AnyStack(), o.Name}
			earlier := first[id]
			if earlier == nil {
				first[id] = o
				continue
			}
			twin := earlier
			if earlier.Stack != o.Stack {
				twin = firstInStack.get(identity{o.Scope(o.Kind), o.Name}, func() *model.Object { return o })
			}
			stacks := [2]string{earlier.Stack, o.Stack}
			switch {
			case twin != o && o.Kind == model.ServiceAccount && o.Name == "default":
				r.at(nameField(o)).see(nameField(twin)).refuse(fmt.Sprintf("declares %s a second time, so each declaration undoes the other", o), "Remove one of the two.")
			case twin != o:
				r.at(nameField(o)).see(nameField(twin)).add(diag.Error,
					fmt.Sprintf("declares %s a second time, so the apply fails half-way", o), "Remove or rename one of the two.")
			case !warned[stacks]:
				before := len(r.findings)
				r.at(nameField(o)).see(nameField(earlier)).warn(
					fmt.Sprintf("declares %s, as stack %q does, so on one cluster the second apply fails", o, earlier.Stack),
					"Declare each object in one stack. If the stacks are for two clusters, turn this rule off.")
				warned[stacks] = len(r.findings) > before
			}
		}
	},
}

// isRequest reports whether the provider leaves nothing of an object in the cluster.
func isRequest(o *model.Object) bool {
	return o.Kind.Name == "TokenRequest" || o.Kind.Name == "CertificateSigningRequest"
}

var serviceAddressTaken = &rule{
	name:     "service-address-taken",
	summary:  "No two Services of a stack ask for the same node port or cluster IP.",
	severity: diag.Error,
	check: func(r *run) {
		type address struct{ cluster, stack, text string }
		taken := map[address]model.Value{}
		for _, service := range r.All(model.Service) {
			addresses := []model.Value{service.Get("spec.clusterIP"), service.Get("spec.healthCheckNodePort")}
			for port := range service.Get("spec.ports").Items() {
				addresses = append(addresses, port.Get("nodePort"))
			}
			for _, wanted := range addresses {
				if wanted.Is("", "0", "None") != model.No || !service.Settled {
					continue
				}
				key := address{service.Cluster, service.Stack, wanted.Text()}
				earlier, isTaken := taken[key]
				if !isTaken {
					taken[key] = wanted
				} else if other := earlier.Object(); other != service && other.String() != service.String() {
					r.at(wanted).see(earlier).refuse(fmt.Sprintf("is taken by %s", other), "Choose another, or leave it out for the cluster to assign.")
				}
			}
		}
	},
}

var defaultPriority = &rule{
	name:     "default-priority",
	summary:  "At most one PriorityClass of a stack is the global default.",
	severity: diag.Error,
	check: func(r *run) {
		var first memo[model.Scope, model.Value]
		for _, class := range r.All(model.PriorityClass) {
			isDefault := class.Get("globalDefault")
			if isDefault.Is("true") != model.Yes {
				continue
			}
			if earlier := first.get(class.Scope(class.Kind), func() model.Value { return isDefault }); earlier.Object() != class {
				r.at(isDefault).see(earlier).refuse(
					fmt.Sprintf("is also true for %s, and the API server refuses a default once it has one", earlier.Object()), "Set it in only one of them.")
			}
		}
	},
}
