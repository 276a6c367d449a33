package apprules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

const orExternal = " If it is made outside the app, name it" + asExternal

var missingObject = &rule{
	name: "missing-object",
	summary: "A name that the app does not declare is not a near miss of one that it does, " +
		"nor that of an object in another namespace or of a similar kind.",
	severity: diag.Warning,
	check: func(r *run) {
		for link := range r.Links() {
			if link.Selector != nil || link.Target != nil || !link.Sure || slices.Contains(builtIn(link.Scope.Kind), string(link.Name)) {
				continue
			}
			meant, remedy := r.meantBy(link)
			suggestion := r.nearBuiltIn(link)
			if meant == nil && suggestion == "" || link.Optional() != model.No ||
				r.isExternal(link.Scope, link.Name) || r.isMadeElsewhere(link.Scope, link.Name) {
				continue
			}
			report := r.at(link.At).breaks(link)
			message := fmt.Sprintf("names %s, which the app does not declare", model.Key{Kind: link.Scope.Kind, Namespace: link.Scope.Namespace, Name: link.Name})
			switch {
			case meant == nil:
				report.suggest(suggestion).warn(message, correctName+orExternal)
			case meant.Name != link.Name:
				report.see(nameField(meant)).suggest(string(meant.Name)).warn(message, remedy+orExternal)
			case meant.Kind != link.Scope.Kind && meant.Kind.Name == link.Scope.Kind.Name:
				report.see(nameField(meant)).warn(fmt.Sprintf("does not reach %s, since the API version beside it is of another group", meant), remedy)
			default:
				report.see(nameField(meant)).warn(fmt.Sprintf("%s; it has %s", message, meant), remedy+orExternal)
			}
		}
	},
}

const correctName = "Correct the name."

// builtIn returns the objects that every cluster, or every namespace, comes with.
func builtIn(kind model.Kind) []string { return fields.BuiltInNames(kind.Group, kind.Name, "") }

func (r *run) nearBuiltIn(link *model.Link) string {
	kind := link.Scope.Kind
	names := builtIn(kind)
	if names == nil || kind == model.ClusterRole && strings.HasSuffix(string(link.Name), "s") { // admins is a fair name
		return ""
	}
	known := r.spellings.get(spellingKey{of: kind.Name}, func() spellings { return newSpellings(names) })
	if near := known.near(string(link.Name)); len(near) > 0 {
		return near[0]
	}
	return ""
}

// meantBy returns the declared object that a link which leads nowhere seems to be meant for, or nil.
func (r *run) meantBy(link *model.Link) (meant *model.Object, remedy string) {
	if !link.Loose {
		for _, kind := range confusedWith(link) {
			scope := link.From.Scope(kind)
			// A ConfigMap that is in use often has a Secret of its name beside it.
			if other, _ := r.Find(scope, link.Name); other != nil && (len(other.Users) == 0 || kind != model.Secret && kind != model.ConfigMap) {
				if link.Verb == model.Scales {
					return other, fmt.Sprintf("Set the kind to %q and the API version to %q.", kind.Name, other.Get("apiVersion").Text())
				}
				return other, fmt.Sprintf("Refer to it by the kind %s, or declare the %s.", kind.Name, link.Scope.Kind.Name)
			}
		}
		if elsewhere := r.In(link.Scope.AnyNamespace()).Named(link.Name); len(elsewhere) > 0 {
			if link.HasNamespace {
				return elsewhere[0], "Correct the namespace, here or there."
			}
			return elsewhere[0], fmt.Sprintf("Declare it in the namespace %q: this field does not reach into another.", link.Scope.Namespace)
		}
	}
	for _, group := range [...]*model.Group{r.In(link.Scope), r.In(link.Scope.AnyStack())} {
		if group == nil {
			continue
		}
		names := r.spellings.get(spellingKey{group: group}, func() spellings { return newSpellings(namesIn(group)) })
		if near := names.near(string(link.Name)); len(near) > 0 {
			return group.Named(model.Name(near[0]))[0], correctName
		}
	}
	return r.partnerOf(link), correctName
}

// partnerOf returns the workload that an autoscaler is named for, or the headless Service of a StatefulSet's pods.
func (r *run) partnerOf(link *model.Link) *model.Object {
	switch {
	case link.Verb == model.Scales:
		if workload, _ := r.Find(link.Scope, link.From.Name); workload != nil && len(workload.Users) == 0 {
			return workload
		}
	case link.From.Kind == model.StatefulSet && link.Scope.Kind == model.Service && !link.Loose:
		return r.selectedBy(headlessServices)[link.From]
	}
	return nil
}

func namesIn(group *model.Group) (names []string) {
	for _, o := range group.Objects {
		if o.Name.Known() {
			names = append(names, string(o.Name))
		}
	}
	return names
}

var scalable = []model.Kind{model.Deployment, model.StatefulSet, model.ReplicaSet, model.ReplicationController}

// confusedWith returns the kinds that the same field, or one beside it, could name.
func confusedWith(link *model.Link) []model.Kind {
	switch kind := link.Scope.Kind; {
	case link.Verb == model.Scales:
		return scalable
	case kind == model.Issuer:
		return []model.Kind{model.ClusterIssuer}
	case kind == model.ClusterIssuer:
		return []model.Kind{model.Issuer}
	case kind == model.Role:
		return []model.Kind{model.ClusterRole}
	case kind == model.ClusterRole && link.From.Namespace != "":
		return []model.Kind{model.Role}
	case link.Verb != model.Reads && link.Verb != model.Mounts:
	case kind == model.ConfigMap:
		return []model.Kind{model.Secret}
	case kind == model.Secret:
		return []model.Kind{model.ConfigMap}
	}
	return nil
}
