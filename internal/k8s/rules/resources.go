package rules

import (
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/syntax"
)

const hugePages = "hugepages-"

var resourceRules = []*rule{
	refuse("resource-name", "A container asks for `cpu`, `memory`, `ephemeral-storage`, huge pages, or a resource with a domain prefix.",
		on("core.ResourceRequirements", validKeys("limits requests", containerResource))),
	refuse("resource-quantity", "A request or a limit is a quantity that is not negative: whole for an extended resource, and whole pages for huge pages.",
		on("core.ResourceRequirements", checkEach("limits requests", resourceAmount))),
	refuse("request-limit", "A request does not exceed its limit. For huge pages and extended resources, it equals it.",
		on("core.ResourceRequirements", checkEach("requests", requestFitsLimit))),
	refuse("huge-pages", "A container with huge pages also asks for CPU or memory.",
		on("core.ResourceRequirements", checkEach("limits requests", hugePagesAccompanied))),
}

var (
	computeResources  = []string{"cpu", "memory", "ephemeral-storage"}
	containerResource = format{func(name string) bool {
		if strings.Contains(name, "/") {
			return qualifiedName.accepts(name) && (!isExtended(name) || !strings.HasPrefix(name, "requests."))
		}
		return slices.Contains(computeResources, name) || strings.HasPrefix(name, hugePages) && qualifiedName.accepts(name)
	}, "is not a container resource", `Use "cpu", "memory", "ephemeral-storage", "hugepages-SIZE", or a name with a domain such as "nvidia.com/gpu".`}
)

// isExtended reports whether a resource is one that Kubernetes itself does not define.
func isExtended(name string) bool {
	return strings.Contains(name, "/") && !strings.Contains(name, "kubernetes.io/")
}

func resourceAmount(entry *node, r reporter) {
	name, _ := entry.Key()
	amount, parsed := quantityOf(entry)
	switch size, isPages := strings.CutPrefix(name, hugePages); {
	case !parsed:
		r.valid(entry, quantity)
	case amount.Sign() < 0:
		r.valid(entry, notNegativeQuantity)
	case isExtended(name) && !amount.IsWhole():
		r.report(entry, "is a fraction of a resource that comes in whole units", "Use a whole number.")
	case isPages:
		if page, _ := syntax.ParseQuantity(size); page.Sign() <= 0 || !amount.IsMultipleOf(page) {
			r.report(entry, "is not a whole number of pages", `Use a multiple of the page size in the key, as in "hugepages-2Mi": "4Mi".`)
		}
	}
}

func requestFitsLimit(entry *node, r reporter) {
	name, nameKnown := entry.Key()
	request, known := quantityOf(entry)
	if !nameKnown || !known {
		return
	}
	limitEntry := entry.Owner().Get("limits").Lookup(name)
	limit, limited := quantityOf(limitEntry)
	exact := isExtended(name) || strings.HasPrefix(name, hugePages)
	switch {
	case exact && (limitEntry.IsAbsent() || limited && request.Cmp(limit) != 0):
		r.report(entry, "needs an equal limit, since this resource cannot be overcommitted", "Set the same amount in {limits}.")
	case limited && request.Cmp(limit) > 0:
		r.report(entry, "is above its limit of "+limitEntry.Display(), "Lower the request, or raise the limit.")
	}
}

func hugePagesAccompanied(entry *node, r reporter) {
	if name, _ := entry.Key(); !strings.HasPrefix(name, hugePages) {
		return
	}
	for _, list := range []string{"limits", "requests"} {
		if amounts := entry.Owner().Get(list); amounts.Lookup("cpu") != nil || amounts.Lookup("memory") != nil {
			return
		}
	}
	r.report(entry, "needs a request or a limit for CPU or memory beside it", `Add "cpu" or "memory".`)
}
