package guard

import (
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/model/synthesized"
)

// protectedKey has, in the register's comment, the resources whose prevent_destroy is a guard's and not the program's.
const protectedKey = "protects"

func blockIn(stack block, address string) block {
	body, _ := synthesized.Dig(stack, "resource", typeOf(address), idOf(address)).(block)
	return body
}

func unprotect(stack block, address string) {
	for _, lifecycle := range synthesized.List(blockIn(stack, address)["lifecycle"]) {
		lifecycle, _ := lifecycle.(block)
		delete(lifecycle, "prevent_destroy")
	}
}

func unwatch(stack block, holder string) {
	unprotect(stack, addressFor(sameObject, holder))
	unprotect(stack, addressFor(sameClaims, holder))
}

func protectedIn(stack block) []any {
	return synthesized.List(synthesized.Dig(blockIn(stack, register), "//", protectedKey))
}

// Holders returns the addresses, without instance keys, that a stack's JSON guards for their data.
func Holders(stack map[string]any) (addresses []string) {
	keys, _ := blockIn(stack, register)["for_each"].(block)
	for key := range keys {
		addresses = append(addresses, strings.TrimSuffix(key, leaves))
	}
	return addresses
}

// LiftAll takes the guards on data out of a stack's JSON, for a destroy. That on the cluster stays.
func LiftAll(stack map[string]any) {
	for _, address := range protectedIn(stack) {
		address, _ := address.(string)
		unprotect(stack, address)
	}
	for _, holder := range Holders(stack) {
		unwatch(stack, holder)
	}
	unprotect(stack, register)
}

// Lift edits a stack's JSON so that one plan may delete or replace a resource, as AllowDataLoss would.
func Lift(stack map[string]any, resource string) {
	if slices.Contains(protectedIn(stack), any(resource)) {
		unprotect(stack, resource)
	}
	unwatch(stack, resource)
	if key := instanceOf(register, resource+leaves); !slices.Contains(Holders(stack), resource) {
		stack["moved"] = append(synthesized.List(stack["moved"]), block{"from": key, "to": instanceOf(released, digest(key))})
	}
}

// Remembers reports whether an instance in a state is what the guards know of the resource at an address. Without it they meet that resource anew.
func Remembers(resource string, key any, holder string) bool {
	instance, isOurs := parseAddress(holder)
	text, _ := key.(string)
	switch resource {
	case register:
		return isOurs && text == instance.resource+leaves
	case addressFor(sameObject, instance.resource), addressFor(sameClaims, instance.resource):
		return strings.HasPrefix(text, instance.String()+" ")
	}
	return resource == addressFor("cluster", holder) || resource == addressFor("made", holder)
}
