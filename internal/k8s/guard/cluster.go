package guard

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/hcl"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// OtherCluster is what the guard on the cluster says.
const OtherCluster = "This is not the cluster that the stack was deployed to: it has none of the objects that the stack remembers." +
	" Check the kubeconfig and its context. If the stack is to move here, or they were deleted by hand, deploy once with " +
	AcceptVariable + " set to the stack's name."

// guardCluster has Terraform remember the uids of a few of the stack's own objects, its landmarks,
// and refuse a plan that finds none of them. Reading those takes no further right, and no cluster for a first plan.
func (s *stack) guardCluster() {
	if !slices.ContainsFunc(s.calls, func(call Call) bool { return call.Verb == StayInCluster }) {
		return
	}
	var verdicts []string
	byCluster := s.landmarks()
	for _, cluster := range slices.Sorted(maps.Keys(byCluster)) {
		var allNew, found []string
		for _, mark := range byCluster[cluster] {
			memory, uid := addressFor("cluster", mark.address), mark.uid
			s.guards.Resources[memory] = s.renewed(block{"input": block{"uid": template(uid), "since": "${plantimestamp()}"}}, mark.replacedWith)
			// A memory that this very plan makes says nothing yet.
			isNew := memory + ".input.since == plantimestamp()"
			allNew, found = append(allNew, isNew), append(found, fmt.Sprintf("%s ? false : %s.input.uid == %s", isNew, memory, uid))
		}
		verdicts = append(verdicts, "anytrue([alltrue(["+strings.Join(allNew, ", ")+"]), "+strings.Join(found, ", ")+"])")
	}
	if verdicts == nil {
		return
	}
	// A value that cannot be evaluated stops a destroy too, where a condition does not.
	message := hcl.Inline(OtherCluster)
	s.guards.Locals["kubesynth_knows_cluster"] = template(strings.Join(verdicts, " && "))
	s.guards.Locals["kubesynth_same_cluster"] = template("tobool(local.kubesynth_knows_cluster ? true : " + message + ")")
	// The uid of a missing object is unknown, and so is the verdict then. An import refuses that, and
	// unlike a count it does not stop the command "terraform import".
	const never = prefix + "other_cluster"
	s.guards.Resources[never] = block{"for_each": block{}}
	s.addBlock("import", block{"for_each": template("toset(local.kubesynth_same_cluster ? [] : [" + message + "])"), "to": never + "[each.key]", "id": "none"})
}

// A landmark is remembered until a plan changes replacedWith. uid is the expression for what the cluster has now.
type landmark struct{ address, uid, replacedWith string }

// landmarks returns them by the alias of their provider.
func (s *stack) landmarks() map[string][]landmark {
	objects, marks := map[string][]*model.Object{}, map[string][]landmark{}
	for _, o := range s.objects {
		objects[o.Cluster] = append(objects[o.Cluster], o)
	}
	for cluster := range objects {
		for _, o := range lasting(objects[cluster]) {
			uid := metadataOf(o, o.Address) + ".uid"
			mark := landmark{o.Address, uid, uid}
			if isManifest(o) {
				mark = s.lookUp(o)
			}
			marks[cluster] = append(marks[cluster], mark)
		}
	}
	for provider, addresses := range s.releases() {
		if cluster := synthesized.ClusterOf(provider); marks[cluster] == nil {
			for _, address := range addresses[:min(3, len(addresses))] {
				marks[cluster] = append(marks[cluster], s.lookUpNamespace(address, provider))
			}
		}
	}
	return marks
}

// lasting picks by a hash, so that an edit seldom changes them all. Namespaces outlast most edits.
// A manifest's state has no uid, so one serves only where nothing else does.
func lasting(objects []*model.Object) []*model.Object {
	var namespaces, others, manifests []*model.Object
	for _, o := range objects {
		switch {
		case o.Repeated, o.Kind == model.Job, o.Kind == model.Pod, o.Kind.Name == "CertificateSigningRequest": // These may end by themselves.
		case isManifest(o):
			if o.Known() && o.Kind != model.Secret {
				manifests = append(manifests, o)
			}
		case o.Kind == model.Namespace:
			namespaces = append(namespaces, o)
		case strings.HasSuffix(metadataOf(o, ""), "[0]"): // The provider reads no uid into any other.
			others = append(others, o)
		}
	}
	if typed := slices.Concat(some(2, namespaces), some(3, others)); typed != nil {
		return typed
	}
	return some(2, manifests)
}

func some(most int, objects []*model.Object) []*model.Object {
	digests := make(map[*model.Object]string, len(objects))
	for _, o := range objects {
		digests[o] = digest(o.Address)
	}
	slices.SortFunc(objects, func(a, b *model.Object) int { return cmp.Compare(digests[a], digests[b]) })
	return objects[:min(most, len(objects))]
}

// renewed completes a terraform_data that is replaced along with something, or when the cluster is accepted, and never changes otherwise.
func (s *stack) renewed(body block, with string) block {
	ignored := []string{"input", "triggers_replace"}
	if s.accepting {
		body["triggers_replace"], ignored = "${plantimestamp()}", ignored[:1]
	}
	body["lifecycle"] = block{"ignore_changes": ignored, "replace_triggered_by": []string{with}}
	return body
}

// lookUp reads a manifest's uid through a data source. Terraform puts off reading one that depends on a
// resource with any change, so it depends on a go-between, which changes only when the object is made.
func (s *stack) lookUp(o *model.Object) landmark {
	between := addressFor("made", o.Address)
	s.guards.Resources[between] = s.renewed(block{"depends_on": []string{o.Address}}, o.Address+".object.metadata.uid")
	source := "kubernetes_resources.kubesynth_" + digest(o.Address)
	body := block{
		"api_version": tokens.Literal(o.Get("apiVersion").Text()), "kind": tokens.Literal(o.Kind.Name),
		"field_selector": tokens.Literal("metadata.name=" + string(o.Name)), "depends_on": []string{between},
	}
	if o.Namespace != "" {
		body["namespace"] = tokens.Literal(string(o.Namespace))
	}
	if provider := s.body(o.Address)["provider"]; provider != nil {
		body["provider"] = provider
	}
	s.guards.DataSources[source] = body
	return landmark{o.Address, `try(data.` + source + `.objects[0].metadata.uid, "")`, between}
}

const namespaceSource = "kubernetes_namespace_v1"

// lookUpNamespace does likewise for a release, since any of its objects may go with an upgrade, and its state has no uid.
func (s *stack) lookUpNamespace(address, provider string) landmark {
	between, namespace := addressFor("made", address), address+".namespace"
	s.guards.Resources[between] = s.renewed(block{"input": template(namespace)}, namespace)
	source := namespaceSource + ".kubesynth_" + digest(address)
	s.guards.DataSources[source] = block{"provider": provider, "metadata": block{"name": template(between + ".output")}}
	return landmark{address, `try(data.` + source + `.metadata[0].uid, "")`, between}
}
