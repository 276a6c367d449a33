package kube

import (
	"cmp"
	"slices"

	"github.com/kubesynth/kubesynth/kubernetes/ingressv1"
)

// Ingress is a handle to an Ingress.
type Ingress struct {
	Object[*ingressv1.IngressV1Config, *ingressv1.IngressV1]

	held *ingress
}

type ingress struct {
	spec         *ingressv1.IngressV1Spec
	hosts        []string
	class        *stickyField
	certificates []certificate
}

type certificate struct {
	secret *object
	hosts  []string
	from   argument
}

// Ingress declares an Ingress. Where a workload limits its traffic, it must allow the controller's.
func (ns Namespace) Ingress(name string, routes Routes) Ingress {
	defer lock()()
	t := ns.declare("Ingress", "Ingress", name).to("Spec", "Routes")
	held := &ingress{spec: &ingressv1.IngressV1Spec{}}
	ruleOf := map[string]int{}
	for _, r := range routes.read(t) {
		host := r.host
		if _, seen := ruleOf[host]; !seen {
			ruleOf[host] = len(held.spec.Rule)
			held.spec.Rule = append(held.spec.Rule, &ingressv1.IngressV1SpecRule{Host: text(host), Http: &ingressv1.IngressV1SpecRuleHttp{}})
			t.to("Rule"+entry(ruleOf[host]), entry(r.key))
			if host != "" {
				held.hosts = append(held.hosts, host)
			}
		}
		http := held.spec.Rule[ruleOf[host]].Http
		r.from = t.to("Rule"+entry(ruleOf[host])+".Http.Path"+entry(len(http.Path)), entry(r.key))
		http.Path = append(http.Path, &ingressv1.IngressV1SpecRuleHttpPath{
			Path: text(r.path), PathType: new([]string{"Prefix", "Exact", "ImplementationSpecific"}[r.match]),
			Backend: &ingressv1.IngressV1SpecRuleHttpPathBackend{Service: &ingressv1.IngressV1SpecRuleHttpPathBackendService{
				Name: r.serviceName, Port: &ingressv1.IngressV1SpecRuleHttpPathBackendServicePort{Number: new(float64(r.servicePort))},
			}},
		})
		if r.to != nil {
			t.object.cluster.app.routes = append(t.object.cluster.app.routes, r)
		}
	}
	object := create(t.object, ingressv1.NewIngressV1, &ingressv1.IngressV1Config{Metadata: t.object.metadata(), Spec: held.spec})
	held.class = newStickyField(t.object, 1)
	held.class.setIn(0)
	return Ingress{object, held}
}

// Class names the controller that serves the Ingress, in place of the cluster's default. Removing
// the call has a plain apply replace the Ingress, since the provider cannot unset a class.
func (i Ingress) Class(name string) {
	defer lock()()
	if t := i.object.call("Class"); name != "" && t.once("class", name) {
		t.to("Spec.IngressClassName", "")
		i.held.spec.IngressClassName = text(name)
		i.held.class.setIn(1)
	}
}

// TLS serves hosts with the certificate in a Secret. With no hosts, it is for all in the routes.
// If cert-manager makes the Secret, take it from [Namespace.ExistingSecret].
func (i Ingress) TLS(secret Secret, hosts ...string) {
	defer lock()()
	t := i.object.call("TLS")
	if !t.reaches(secret.object) {
		return
	}
	if len(hosts) == 0 {
		hosts = i.held.hosts
	}
	held := i.held
	held.certificates = append(held.certificates, certificate{secret.object, slices.Clone(hosts), t.argument})
	slices.SortFunc(held.certificates, func(a, b certificate) int {
		return cmp.Or(cmp.Compare(a.secret.name, b.secret.name), slices.Compare(a.hosts, b.hosts))
	})
	held.spec.Tls = nil
	for n, c := range held.certificates {
		i.object.arguments["Spec.Tls"+entry(n)] = c.from
		held.spec.Tls = append(held.spec.Tls, &ingressv1.IngressV1SpecTls{SecretName: c.secret.nameReference(), Hosts: texts(c.hosts)})
	}
	i.object.rebuild()
}
