package rules

var rbacRules = []Rule{
	refuse("role-rule", "A role's rule has verbs, and either API groups with resources, or non-resource URLs.",
		on("rbac.Rule rbac.ClusterRule", needs("verbs"),
			when(isUnset("non_resource_urls"), demands("api_groups", "is required", `List the resources' groups; the core group is "".`), needs("resources")),
			when(isSet("non_resource_urls"), forbids("api_groups resources resource_names", "cannot be set together with NonResourceUrls", "Write two rules.")))),
	refuse("aggregation-rule", "An aggregation rule has a selector.",
		on("cluster_role.aggregation_rule", needs("cluster_role_selectors"))),
	refuse("role-ref", "A binding names a role, and a ClusterRoleBinding a ClusterRole.",
		on("rbac.RoleRef", needed("name", pathSegment)),
		on("cluster_role_binding", when(is("role_ref.kind", "Role"), rejectAt("role_ref.kind", "cannot be bound cluster-wide", `Use "ClusterRole", or a RoleBinding.`)))),
	refuse("role-subject", "A subject has a name and its kind's API group. A service account in a ClusterRoleBinding has a namespace.",
		on("rbac.Subject", needs("name"),
			when(is("kind", "ServiceAccount"), optional("name", dnsName), forbids("api_group", "must be empty for a ServiceAccount", "Remove it."),
				when(ownedBy("cluster_role_binding"), valid("namespace", notEmpty))),
			when(and(is("kind", "User", "Group"), isSet("api_group")), choice("api_group", "rbac.authorization.k8s.io")))),
}
