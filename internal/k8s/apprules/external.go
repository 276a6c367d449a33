package apprules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

// asExternal ends a remedy.
const asExternal = " in policy.External or --external."

// ParseExternal reads KIND/NAME or KIND/NAMESPACE/NAME.
func ParseExternal(text string) (inspect.External, error) {
	switch parts := strings.Split(text, "/"); {
	case slices.Contains(parts, ""):
	case len(parts) == 2:
		return inspect.External{Kind: parts[0], Name: parts[1]}, nil
	case len(parts) == 3:
		return inspect.External{Kind: parts[0], Namespace: parts[1], Name: parts[2]}, nil
	}
	return inspect.External{}, fmt.Errorf("%q is not KIND/NAME or KIND/NAMESPACE/NAME, as in Secret/shop/db-password", text)
}

// indexExternal has each object under its name and under none, and each workload also as one of Workloads.
func indexExternal(objects []inspect.External) map[inspect.External]bool {
	index := map[inspect.External]bool{}
	for _, e := range objects {
		kind := strings.ToLower(e.Kind)
		index[inspect.External{Kind: kind, Namespace: e.Namespace, Name: e.Name}], index[inspect.External{Kind: kind, Namespace: e.Namespace, Name: ""}] = true, true
		if model.MakesPods(kind) {
			index[inspect.External{Kind: model.Workloads.Name, Namespace: e.Namespace}] = true
		}
	}
	return index
}

// isExternal reports whether the user declared an object as external. The empty name asks for any in the scope.
func (r *run) isExternal(scope model.Scope, name model.Name) bool {
	if len(r.external) == 0 {
		return false
	}
	kind := strings.ToLower(scope.Kind.Name)
	return r.external[inspect.External{Kind: kind, Namespace: string(scope.Namespace), Name: string(name)}] || r.external[inspect.External{Kind: kind, Namespace: "", Name: string(name)}]
}

// isMadeElsewhere reports whether a custom resource or a Job seems to make or fill a Secret or a
// ConfigMap, as cert-manager's Certificate does, or the Job that gives a webhook its certificate.
func (r *run) isMadeElsewhere(scope model.Scope, name model.Name) bool {
	if scope.Kind != model.Secret && scope.Kind != model.ConfigMap {
		return false
	}
	scope = scope.AnyStack()
	return r.made.get(scope, func() map[string]bool { return r.namesMadeIn(scope) })[string(name)]
}

func (r *run) namesMadeIn(scope model.Scope) map[string]bool {
	names, topic := map[string]bool{}, strings.ToLower(scope.Kind.Name)
	each := func(kind model.Kind, visit func(*model.Object)) {
		scope.Kind = kind
		if group := r.In(scope); group != nil {
			for _, o := range group.Objects {
				visit(o)
			}
		}
	}
	isTopic := func(key string) bool { return key == "target" || strings.Contains(strings.ToLower(key), topic) }
	each(model.Custom, func(o *model.Object) {
		if isTopic(o.Kind.Name) {
			names[string(o.Name)] = true
		}
		o.Get("spec").Walk(func(n *tree.Node) {
			if text, isText := n.Text(); isText && slices.ContainsFunc(n.Path().Names(), isTopic) {
				names[text] = true
			}
		})
	})
	each(model.Ingress, func(o *model.Object) {
		annotations, _ := o.Get("metadata.annotations").Keys()
		if slices.ContainsFunc(annotations, func(key string) bool {
			return strings.HasPrefix(key, "cert-manager.io/") || key == "kubernetes.io/tls-acme"
		}) {
			for tls := range o.Get("spec.tls").Items() {
				names[tls.Get("secretName").Text()] = true
			}
		}
	})
	each(model.Service, func(o *model.Object) {
		names[o.Get("metadata.annotations").Key("service.beta.openshift.io/serving-cert-secret-name").Text()] = true
	})
	for _, kind := range []model.Kind{model.Job, model.CronJob} {
		each(kind, func(o *model.Object) {
			if hasOwnAccount(o) {
				for _, container := range o.Containers() {
					eachWord(container, isNamePart, func(word string) { names[word] = true })
				}
			}
		})
	}
	return names
}

// hasOwnAccount reports whether a workload's pods may be allowed to change objects.
func hasOwnAccount(o *model.Object) bool { return linkOf(o, model.RunsAs) != nil }

func isNamePart(c rune) bool { return 'a' <= c && c <= 'z' || isDigit(c) || c == '-' || c == '.' }

func isDigit(c rune) bool { return '0' <= c && c <= '9' }

// eachWord visits the words of a container's command, arguments and plain variables.
func eachWord(container model.Value, inWord func(rune) bool, visit func(string)) {
	words := func(n *tree.Node) {
		text, _ := n.Text()
		for word := range strings.FieldsFuncSeq(text, func(c rune) bool { return !inWord(c) }) {
			visit(word)
		}
	}
	container.Get("command").Walk(words)
	container.Get("args").Walk(words)
	for variable := range container.Get("env").Items() {
		variable.Get("value").Walk(words)
	}
}
