package rules

var rbacRules = []*rule{
	refuse("role-rule", "A role's rule has verbs, and either API groups with resources, or non-resource URLs.",
		on("rbac.PolicyRule", required("verbs"), checkBlock(resourcesOrURLs)),
		quirk("rbac.ClusterRule", checkBlock(groupsUnsetBesideURLs)),
		on("rbac.PolicyRule", forbid("nonResourceURLs", "cannot be set in a Role", "Move the rule to a ClusterRole.")).under("rbac.Role")),
	refuse("aggregation-rule", "An aggregation rule has a selector.",
		on("rbac.AggregationRule", required("clusterRoleSelectors"))),
	refuse("role-ref", "A binding names a role, and a ClusterRoleBinding a ClusterRole.",
		on("rbac.RoleRef", required("name", pathSegment)),
		on("rbac.ClusterRoleBinding", checkField("roleRef.kind", bindsClusterRole))),
	refuse("role-subject", "A subject has a name and its kind's API group. A service account in a ClusterRoleBinding has a namespace.",
		on("rbac.Subject", required("name"), checkBlock(subjectSuitsKind))),
}

func resourcesOrURLs(rule *node, r reporter) {
	if urls := rule.Get("nonResourceURLs"); lacks(urls) {
		r.demand(rule.At("apiGroups"), "is required", `List the resources' groups; the core group is "".`)
		r.required(rule.At("resources"))
	} else if has(urls) {
		for _, field := range []string{"apiGroups", "resources", "resourceNames"} {
			r.forbid(rule.Get(field), "cannot be set together with {nonResourceURLs}", "Write two rules.")
		}
	}
}

func groupsUnsetBesideURLs(rule *node, r reporter) {
	if groups := rule.Get("api_groups"); groups.IsKnown() && !lacks(rule.Get("non_resource_urls")) {
		notEmptyList(groups, r)
	}
}

func bindsClusterRole(kind *node, r reporter) {
	if is(kind, "Role") {
		r.report(kind, "cannot be bound cluster-wide", `Use "ClusterRole", or a RoleBinding.`)
	}
}

func subjectSuitsKind(subject *node, r reporter) {
	switch kind, group := subject.Get("kind"), subject.Get("apiGroup"); {
	case is(kind, "ServiceAccount"):
		r.optional(subject.Get("name"), dnsName)
		r.forbid(group, "must be empty for a ServiceAccount", "Remove it.")
		if kindOf(subject.Owner()) == "rbac.ClusterRoleBinding" {
			r.required(subject.At("namespace"))
		}
	case is(kind, "User", "Group") && has(group):
		r.oneOf(group, "rbac.authorization.k8s.io")
	}
}
