package guard

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/core/hcl"
	"github.com/kubesynth/kubesynth/internal/core/inspect"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
	"github.com/kubesynth/kubesynth/internal/k8s/syntax"
	"github.com/kubesynth/kubesynth/internal/tokens"
)

// prevent_destroy does not see a block that is removed, but it does see a key that leaves a for_each.
// So one resource, which is always there, has a key for each holder of data. Each holder also has
// watches: resources that Terraform would have to replace along with it.
const register = prefix + "data"

// Terraform prints a key when it refuses, and its own advice does not apply. So a key is an address and then one of these.
const (
	leaves = " holds data. To let it go, pass this address to kube.AllowDataLoss. To leave it in the cluster, pass it to kube.Forget." +
		" To destroy the stack, set " + DestroyVariable + " to its name."
	madeAnew = " holds data, and would be deleted or made anew. To let the data go, pass this address to kube.AllowDataLoss." +
		" If it was deleted by hand, deploy once with " + AcceptVariable + " set to the stack's name."
	losesClaims = " keeps data in the claims of its template %s, which would be left behind or keep their old size." +
		" Move or grow them first, and pass this address to kube.AllowDataLoss."
)

// A watch is a resource with prevent_destroy, which has some keys for each instance of a holder.
type watch struct {
	purpose string
	// values has, by the text that follows the address in each key, the expression that must not change.
	// It is a function of the expression for the instance.
	values map[string]func(instance string) string
}

func (s *stack) guardData() {
	for _, forgotten := range s.addresses(Forget) {
		if !slices.ContainsFunc(s.Removed, func(own removal) bool { return own.From == forgotten.resource }) {
			s.addBlock("removed", block{"from": forgotten.resource, "lifecycle": block{"destroy": false}})
		}
	}
	if s.destroying {
		s.guards.Resources[prefix+"destroy_only"] = block{"lifecycle": block{"precondition": []any{block{
			"condition":     `${path.root == ""}`, // Terraform takes no constant. A destroy passes over it.
			"error_message": "This stack was synthesized with " + DestroyVariable + ", and has no guards on its data. Destroy it, or unset that and synthesize again.",
		}}}}
		return
	}
	keys := block{}
	allowed := s.addresses(AllowDataLoss)
	unfollowed := s.followMoves(allowed)
	for _, resource := range slices.Sorted(maps.Keys(s.holders)) {
		keys[resource+leaves] = true
		if !slices.Contains(allowed, address{resource: resource}) {
			s.watchOver(resource, allowed, unfollowed[resource])
		}
	}
	body := block{"for_each": keys, "lifecycle": block{"prevent_destroy": true}}
	if s.guards.Resources[register] = body; s.protected != nil {
		body["//"] = block{protectedKey: s.protected}
	}
}

// watchOver writes a holder's watches. Where those cannot see a replacement, the holder itself gets prevent_destroy.
func (s *stack) watchOver(resource string, allowed []address, isBlind bool) {
	var except []any // The keys, as templates.
	for _, instance := range allowed {
		if instance.resource == resource && synthesized.IsRepeated(s.body(resource)) {
			except = append(except, tokens.Literal(instance.key))
		}
	}
	o := s.holders[resource]
	for _, w := range watchesOf(o) {
		body := block{"for_each": s.instances(resource, w, except), "triggers_replace": "${each.value}"}
		if s.accepting && w.purpose == sameObject {
			isBlind = true
		} else {
			body["lifecycle"] = block{"prevent_destroy": true}
		}
		s.guards.Resources[addressFor(w.purpose, resource)] = body
	}
	if (o == nil || isBlind) && except == nil {
		s.protect(resource)
	}
}

func (s *stack) protect(resource string) {
	lifecycle, path := s.body(resource)["lifecycle"], []any{"lifecycle", "prevent_destroy"}
	if blocks, isList := lifecycle.([]any); isList {
		lifecycle, path = synthesized.Element(blocks, "0"), []any{"lifecycle", 0, "prevent_destroy"}
	}
	written := synthesized.Dig(lifecycle, "prevent_destroy")
	if s.guards.Edits = append(s.guards.Edits, inspect.Edit{Address: resource, Path: path, Value: true, Written: written}); written != true {
		s.protected = append(s.protected, resource)
	}
}

// instances returns a watch's for_each. It repeats the holder's own count or for_each, which unlike
// the holder itself is known during an import, and gives "count" and "each" the meaning that they have there.
func (s *stack) instances(resource string, w watch, except []any) any {
	body := s.body(resource)
	if !synthesized.IsRepeated(body) {
		entries := block{}
		for text, value := range w.values {
			entries[resource+text] = template(value(resource))
		}
		return entries
	}
	loop := "each in [for k, v in " + hcl.Inline(body["for_each"]) + " : { key = k, value = v }]"
	key, suffix := "each.key", "[${jsonencode(each.key)}]"
	if body["count"] != nil {
		loop = "count in [for i in range(" + hcl.Inline(body["count"]) + ") : { index = i }]"
		key, suffix = "count.index", `${count.index == 0 ? "" : "[${count.index}]"}`
	}
	filter := ""
	if except != nil {
		filter = fmt.Sprintf(" if !contains(%s, jsonencode(%s))", hcl.Inline(except), key)
	}
	var parts []string
	for _, text := range slices.Sorted(maps.Keys(w.values)) {
		parts = append(parts, fmt.Sprintf(`{ for %s : "%s%s%s" => %s%s }`, loop, resource, suffix, text, w.values[text](resource+"["+key+"]"), filter))
	}
	return template("merge(" + strings.Join(parts, ", ") + ")")
}

// The purposes of watches.
const (
	sameObject = "object"
	sameClaims = "claims"
)

// watchesOf returns none for a resource of another provider.
func watchesOf(o *model.Object) (watches []watch) {
	if o == nil {
		return nil
	}
	claims := claimsOf(o)
	if len(claims) > 0 {
		watches = append(watches, watch{sameClaims, claims})
	}
	// A StatefulSet that is made anew under its name takes up its claims again, unless it has deleted them.
	if len(claims) == 0 || o.Get("spec.persistentVolumeClaimRetentionPolicy.whenDeleted").Is("Delete") != model.No {
		watches = append(watches, watch{sameObject, map[string]func(string) string{madeAnew: func(instance string) string { return uidOf(o, instance) }}})
	}
	return watches
}

func isManifest(o *model.Object) bool { return typeOf(o.Address) == fields.ManifestType }

// metadataOf returns the expression for the metadata of an instance of an object's resource.
func metadataOf(o *model.Object, instance string) string {
	switch {
	case isManifest(o):
		return instance + ".manifest.metadata"
	case fields.ResourceOf(typeOf(o.Address)).Root().Field("metadata").Terraform.Block:
		return instance + ".metadata[0]"
	default:
		return instance + ".metadata"
	}
}

// uidOf returns an expression that changes, or is unknown, when the plan makes the object anew.
// A manifest's uid is unknown then too, and null otherwise. A kind with no schema has none, and is replaced at every edit.
func uidOf(o *model.Object, instance string) string {
	if isManifest(o) {
		return fmt.Sprintf("[try(%s.object.metadata.uid, sha256(jsonencode(%[1]s.manifest)))]", instance)
	}
	return metadataOf(o, instance) + ".uid"
}

// claimsOf returns, for each of a StatefulSet's templates, what decides the names and the size of its claims.
func claimsOf(o *model.Object) map[string]func(string) string {
	if o.Kind != model.StatefulSet {
		return nil
	}
	values := map[string]func(string) string{}
	for claim := range o.Get("spec.volumeClaimTemplates").Items() {
		name, rest := claim.Get("metadata.name").Text(), func(string) string { return sizeOf(claim) }
		if !syntax.IsLabelValue(name) || name == "" {
			name, rest = "(computed)", func(instance string) string { return templateNames(o, instance) }
		}
		values[fmt.Sprintf(losesClaims, name)] = func(instance string) string {
			return fmt.Sprintf("[%s.namespace, %[1]s.name, %s]", metadataOf(o, instance), rest(instance))
		}
	}
	return values
}

// sizeOf takes the size from the config. The resource's would be respelt by the server, between the plan and the apply.
func sizeOf(claim model.Value) string {
	size := claim.Get("spec.resources.requests.storage")
	if amount, known := syntax.ParseQuantity(size.Text()); known {
		return hcl.Inline(amount.String())
	}
	if written := size.Template(); tokens.HasExpression(written) {
		return "tostring(" + hcl.Inline(written) + ")"
	}
	return "null"
}

func templateNames(o *model.Object, instance string) string {
	if isManifest(o) {
		return "[for t in " + instance + ".manifest.spec.volumeClaimTemplates : t.metadata.name]"
	}
	return "[for t in " + instance + ".spec[0].volume_claim_template : t.metadata[0].name]"
}
