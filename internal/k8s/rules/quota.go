package rules

import (
	"slices"
	"strings"

	"github.com/kubesynth/kubesynth/internal/k8s/syntax"
)

var quotaRules = []*rule{
	refuse("resource-quota", "A quota limits known resources by quantities that are not negative, under scopes that do not exclude each other.",
		on("core.ResourceQuotaSpec", validKeys("hard", quotaResource), valid("hard", quantity), valid("hard", notNegativeQuantity), checkField("scopes", scopesAgree),
			checkEach("hard", countIsWhole), checkBlock(scopesSuitResources)),
		on("core.ScopedResourceSelectorRequirement", checkBlock(valuesSuitOperator), checkBlock(operatorSuitsScope))),
	refuse("limit-range", "A limit has a type of its own and ordered quantities: minimum, default request, default, maximum. A Pod limit has no defaults.",
		on("core.LimitRangeSpec", unique("limits", "type")),
		on("core.LimitRangeItem", required("type", limitType), valid(strings.Join(limitFields, " "), quantity), checkBlock(limitsAscend), checkEach("maxLimitRequestRatio", ratioInRange),
			checkEach("defaultRequest", exactDefault), checkBlock(limitSuitsType))),
}

var limitFields = []string{"min", "defaultRequest", "default", "max", "maxLimitRequestRatio"}

var (
	countedObjects = strings.Fields("pods services services.nodeports services.loadbalancers replicationcontrollers resourcequotas " +
		"secrets configmaps persistentvolumeclaims requests.storage")
	quotaResource = format{func(name string) bool {
		bare := strings.TrimPrefix(name, "requests.")
		return qualifiedName.accepts(name) && (strings.Contains(name, "/") || slices.Contains(countedObjects, name) || strings.HasPrefix(bare, hugePages) ||
			slices.Contains(computeResources, bare) || slices.Contains(computeResources, strings.TrimPrefix(name, "limits.")))
	}, "is not a resource that a quota can limit", `Use a name such as "requests.cpu", "limits.memory", "pods" or "count/deployments.apps".`}

	limitType = format{func(name string) bool {
		return slices.Contains([]string{"Pod", "Container", "PersistentVolumeClaim"}, name) || strings.Contains(name, "/") && qualifiedName.accepts(name)
	}, "is not a type of limit", `Use "Pod", "Container" or "PersistentVolumeClaim".`}
)

func scopesAgree(scopes *node, r reporter) {
	for _, scope := range []string{"Terminating", "BestEffort"} {
		if contains(scopes, scope) && contains(scopes, "Not"+scope) {
			r.report(scopes, `has both "`+scope+`" and "Not`+scope+`"`, "Keep one of them.")
		}
	}
}

func countIsWhole(entry *node, r reporter) {
	name, _ := entry.Key()
	counted := slices.Contains(countedObjects, name) && name != "requests.storage" || isExtended(name) && !strings.HasPrefix(name, "requests.")
	if amount, known := quantityOf(entry); known && counted && !amount.IsWhole() {
		r.report(entry, "is a fraction of something that is counted", "Use a whole number.")
	}
}

var (
	podQuotas = strings.Fields("pods cpu memory limits.cpu limits.memory requests.cpu requests.memory")
	// scopedQuotas are the resources without a domain that a quota can limit under each scope.
	scopedQuotas = map[string][]string{
		"BestEffort": {"pods"}, "VolumeAttributesClass": {"persistentvolumeclaims", "requests.storage"},
		"NotBestEffort": podQuotas, "Terminating": podQuotas, "NotTerminating": podQuotas, "PriorityClass": podQuotas, "CrossNamespacePodAffinity": podQuotas,
	}
)

func scopesSuitResources(spec *node, r reporter) {
	scopes, expressions := slices.Clone(spec.Get("scopes").Items()), spec.Get("scopeSelector", "matchExpressions")
	for _, expression := range expressions.Items() {
		scope := expression.Get("scopeName")
		scopes = append(scopes, scope)
		if name, known := scope.Text(); known {
			if opposite, _ := find(expressions, "Not"+name, "scopeName"); opposite != nil {
				r.report(scope, "excludes "+opposite.Where(), "Keep one of them.")
			}
		}
	}
	for _, scope := range scopes {
		scopeName, _ := scope.Text()
		allowed := scopedQuotas[scopeName]
		for _, entry := range spec.Get("hard").Items() {
			if name, _ := entry.Key(); allowed != nil && entry.IsKnown() && quotaResource.accepts(name) && !strings.Contains(name, "/") && !slices.Contains(allowed, name) {
				r.report(entry, `cannot be limited under the scope "`+scopeName+`"`, "Move it to a quota without that scope.")
			}
		}
	}
}

func ratioInRange(entry *node, r reporter) {
	name, _ := entry.Key()
	ratio, known := quantityOf(entry)
	least, hasLeast := quantityOf(entry.Owner().Get("min").Lookup(name))
	most, hasMost := quantityOf(entry.Owner().Get("max").Lookup(name))
	switch {
	case !known:
	case ratio.Cmp(syntax.Count(1)) < 0:
		r.report(entry, "is below 1", "Use 1 or more: a limit is never below its request.")
	case hasLeast && hasMost && least.Sign() > 0 && least.Cmp(most) <= 0 && ratio.Thousandths() > 1000.001*most.Thousandths()/least.Thousandths():
		r.report(entry, "is above {max} divided by {min}", "Lower it, or widen the range.")
	}
}

func exactDefault(entry *node, r reporter) {
	name, _ := entry.Key()
	request, known := quantityOf(entry)
	limit, limited := quantityOf(entry.Owner().Get("default").Lookup(name))
	if known && limited && request.Cmp(limit) < 0 && (isExtended(name) || strings.HasPrefix(name, hugePages)) {
		r.report(entry, "needs an equal default limit, since this resource cannot be overcommitted", "Set the same amount in {default}.")
	}
}

func limitsAscend(limit *node, r reporter) {
	order := []string{"min", "defaultRequest", "default", "max"}
	for i, field := range order {
		for _, entry := range limit.Get(field).Items() {
			name, _ := entry.Key()
			lower, known := quantityOf(entry)
			for _, later := range order[i+1:] {
				bound := limit.Get(later).Lookup(name)
				if upper, bounded := quantityOf(bound); known && bounded && lower.Cmp(upper) > 0 {
					r.report(entry, "is above "+bound.Where(), "Keep the order {min}, {defaultRequest}, {default}, {max}.")
				}
			}
		}
	}
}

func operatorSuitsScope(expression *node, r reporter) {
	if isNot(expression.Get("scopeName"), "PriorityClass", "VolumeAttributesClass") {
		r.oneOf(expression.Get("operator"), "Exists")
	}
}

func limitSuitsType(limit *node, r reporter) {
	if is(limit.Get("type"), "Pod", "Container") {
		for _, field := range limitFields {
			r.validKeys(limit.Get(field), containerResource)
		}
	}
	if is(limit.Get("type"), "Pod") {
		for _, field := range []string{"default", "defaultRequest"} {
			r.forbid(limit.Get(field), `cannot be set for the {type} "Pod"`, `Move it to a limit of the type "Container".`)
		}
	}
	if is(limit.Get("type"), "PersistentVolumeClaim") {
		if limit.Get("min").Lookup("storage") == nil && limit.Get("max").Lookup("storage") == nil {
			r.report(limit, `has no minimum or maximum for "storage"`, "Put that key in {min} or {max}.")
		}
	}
}
