package apprules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/model"
)

const tokenType = "kubernetes.io/service-account-token"

var missingKey = &rule{
	name:     "missing-key",
	summary:  "A key that a pod reads or mounts is in its ConfigMap or Secret. One with no keys at all may be filled later, and gets a warning.",
	severity: diag.Error,
	check: func(r *run) {
		for link := range r.Links() {
			source := link.Target
			if source == nil || !link.Sure {
				continue
			}
			for _, key := range link.Keys() {
				if key.Text() == "" || link.Optional() != model.No {
					continue
				}
				if link.Verb == model.Reads && source.Kind == model.ConfigMap && source.Get("binaryData").Key(key.Text()).IsKnown() {
					r.at(key).see(source.Get("binaryData").Key(key.Text())).breaks(link).refuse(
						fmt.Sprintf("is binary data in %s, which a variable cannot read, so the container cannot start", source), "Mount it as a file, or make it text.")
				}
				if !r.lacks(source, key.Text()) {
					continue
				}
				keys := r.keysOf(source)
				report := r.at(key).see(nameField(source)).suggest(suggestAmong(key.Text(), keys)).breaks(link)
				if len(keys) == 0 {
					report.warn(fmt.Sprintf("is not in %s, which is empty", source), "Add the key. If something else fills it in, name it"+asExternal)
					continue
				}
				report.refuse(fmt.Sprintf("is not in %s, so the pod cannot start", source), "Add the key there, or mark this reference as optional.")
			}
		}
	},
}

var missingSubPath = &rule{
	name:     "missing-sub-path",
	summary:  "The sub-path at which a container mounts a whole ConfigMap or Secret is one of its keys.",
	severity: diag.Warning,
	check: func(r *run) {
		for _, workload := range r.All(model.Workloads) {
			var sources map[string]*model.Link
			for _, link := range workload.Links {
				if link.Target == nil || !link.Sure || len(link.Keys()) > 0 || link.Optional() != model.No {
					continue
				}
				if volume := link.WholeVolume(); volume.IsKnown() {
					if sources == nil {
						sources = map[string]*model.Link{}
					}
					sources[volume.Text()] = link
				}
			}
			if sources == nil {
				continue
			}
			for _, container := range workload.Containers() {
				for mount := range container.Get("volumeMounts").Items() {
					link, at := sources[mount.Get("name").Text()], mount.Get("subPath")
					key := path.Clean(at.Text())
					if link == nil || strings.HasPrefix(key, "..") || key == "." || !r.lacks(link.Target, key) || len(r.keysOf(link.Target)) == 0 {
						continue
					}
					r.at(at).see(nameField(link.Target)).suggest(suggestAmong(key, r.keysOf(link.Target))).breaks(link).warn(
						fmt.Sprintf("is not a key of %s, so an empty directory is mounted in its place", link.Target), "Name one of its keys.")
				}
			}
		}
	},
}

// suggestAmong is for a name that is certainly wrong, where a looser match than a slip is of help.
func suggestAmong(text string, candidates []string) string {
	if len(candidates) > 200 || len(text) > maxSpelt {
		return ""
	}
	return diag.Nearest(text, candidates)
}

func dataOf(source *model.Object) [2]model.Value {
	if source.Kind == model.Secret {
		return [2]model.Value{source.Get("data"), source.Get("stringData")}
	}
	return [2]model.Value{source.Get("data"), source.Get("binaryData")}
}

func (r *run) keysOf(source *model.Object) []string {
	return r.keys.get(source, func() (all []string) {
		for _, data := range dataOf(source) {
			keys, _ := data.Keys()
			all = append(all, keys...)
		}
		return all
	})
}

// lacks reports whether a ConfigMap or a Secret has no such key, and nothing seems to add it.
func (r *run) lacks(source *model.Object, key string) bool {
	for _, data := range dataOf(source) {
		if !data.Key(key).IsAbsent() {
			return false
		}
	}
	if source.Kind == model.Secret && source.Get("type").Is(tokenType) != model.No && slices.Contains([]string{"token", "ca.crt", "namespace"}, key) {
		return false
	}
	// Generators are told by an annotation which keys to add.
	annotated := false
	source.Get("metadata.annotations").Walk(func(n *tree.Node) {
		annotation, _ := n.Key()
		text, _ := n.Text()
		annotated = annotated || n.IsKnown() && strings.Contains(annotation, "generat") && strings.Contains(text, key)
	})
	scope := source.Scope(source.Kind)
	return !annotated && !source.Ignores("data") && !r.isExternal(scope, source.Name) && !r.isMadeElsewhere(scope, source.Name)
}

var secretUse = &rule{
	name:     "secret-use",
	summary:  "A pull secret has a registry's type, and an Ingress's TLS Secret has `tls.crt` and `tls.key`.",
	severity: diag.Warning,
	check: func(r *run) {
		for link := range r.Links() {
			secret := link.Target
			if secret == nil || !link.Sure || secret.Kind != model.Secret {
				continue
			}
			if link.Verb == model.PullsWith && secret.Get("type").Is("kubernetes.io/dockerconfigjson", "kubernetes.io/dockercfg") == model.No {
				r.at(link.At).see(secret.Get("type")).breaks(link).warn(
					fmt.Sprintf("names %s, which the kubelet ignores for its type", secret),
					`Give it the type "kubernetes.io/dockerconfigjson" and the key ".dockerconfigjson".`)
			}
			if link.From.Kind == model.Ingress && (r.lacks(secret, "tls.crt") || r.lacks(secret, "tls.key")) && len(r.keysOf(secret)) > 0 {
				r.at(link.At).see(nameField(secret)).breaks(link).warn(
					fmt.Sprintf("names %s, which does not have both tls.crt and tls.key", secret), "Put the certificate and its key under those names.")
			}
		}
	},
}

var claimVolume = &rule{
	name:     "claim-volume",
	summary:  "The PersistentVolume that a claim names has the claim's class, size, access modes and volume mode.",
	severity: diag.Warning,
	check: func(r *run) {
		for _, claim := range r.All(model.Claim) {
			for _, link := range claim.Links {
				// A volume that names its claim too is bound with fewer checks.
				if link.Verb != model.Binds || link.Target == nil || !link.Sure || !link.Target.Get("spec.claimRef").IsAbsent() {
					continue
				}
				wanted, offered := claim.Get("spec"), link.Target.Get("spec")
				differs := func(here, there model.Value, how string) {
					r.at(here).see(there).breaks(link).warn(fmt.Sprintf("%s %s, so the claim is never bound", how, link.Target), "Make the two agree.")
				}
				// A claim without a class gets the cluster's default, which may be the volume's.
				if class := wanted.Get("storageClassName"); class.IsKnown() && offered.Get("storageClassName").Is(class.Text()) == model.No {
					differs(class, offered.Get("storageClassName"), "is not the class of")
				}
				size, capacity := amountOf(wanted.Get("resources.requests.storage")), amountOf(offered.Get("capacity.storage"))
				if size.exceeds(capacity) {
					differs(size.at, capacity.at, "is more than the capacity of")
				}
				for mode := range wanted.Get("accessModes").Items() {
					if mode.IsKnown() && offered.Get("accessModes").Contains(mode.Text()) == model.No {
						differs(mode, offered.Get("accessModes"), "is not an access mode of")
					}
				}
				here, there := wanted.Get("volumeMode"), offered.Get("volumeMode")
				if !here.IsUnknown() && !there.IsUnknown() && here.Is("Block") != there.Is("Block") {
					differs(here, there, "differs from the volume mode of")
				}
			}
		}
	},
}
