package rules

import (
	"slices"
	"strings"
)

var quotaRules = []rule{
	refuse("resource-quota", "A quota limits known resources by quantities that are not negative, under scopes that do not exclude each other.",
		on("resource_quota.spec", validKeys("hard", quotaResource), valid("hard", quantity), valid("hard", notNegativeQuantity), checkField("scopes", scopesAgree)),
		on("resource_quota.spec.scope_selector.match_expression", checkBlock(valuesSuitOperator), checkBlock(operatorSuitsScope))),
	refuse("limit-range", "A limit has a type of its own and ordered quantities: minimum, default request, default, maximum. A Pod limit has no defaults.",
		on("limit_range.spec", unique("limit", "type")),
		on("limit_range.spec.limit", required("type", limitType), valid(strings.Join(limitFields, " "), quantity), checkBlock(limitsAscend), checkBlock(limitSuitsType))),
}

var limitFields = []string{"min", "default_request", "default", "max", "max_limit_request_ratio"}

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

func limitsAscend(limit *node, r reporter) {
	order := []string{"min", "default_request", "default", "max"}
	for i, field := range order {
		for _, entry := range limit.Get(field).Items() {
			name, _ := entry.Key()
			lower, known := quantityOf(entry)
			for _, later := range order[i+1:] {
				bound := limit.Get(later).Lookup(name)
				if upper, bounded := quantityOf(bound); known && bounded && lower.Cmp(upper) > 0 {
					r.report(entry, "is above "+bound.Path(), "Keep the order Min, DefaultRequest, Default, Max.")
				}
			}
		}
	}
}

func operatorSuitsScope(expression *node, r reporter) {
	if isNot(expression.Get("scope_name"), "PriorityClass") {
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
		for _, field := range []string{"default", "default_request"} {
			r.forbid(limit.Get(field), `cannot be set for the Type "Pod"`, `Move it to a limit of the type "Container".`)
		}
	}
	if is(limit.Get("type"), "PersistentVolumeClaim") {
		r.atLeastOne(limit, "min", "max")
	}
}
