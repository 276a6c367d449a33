package fields

// These are the edits that were tried one by one. The sweep's results take their place.
var updateTable = []entry{
	{"kubernetes_daemon_set_v1", `
...
?F? spec.selector
`},
	{"kubernetes_deployment_v1", `
...
?R? spec.selector
..S spec.template.spec.container.image_pull_policy
..S spec.template.spec.container.resources
..S spec.template.spec.image_pull_secrets
..S spec.template.spec.node_name
..S spec.template.spec.service_account_name
`},
	{"kubernetes_ingress_v1", `
...
..S spec.ingress_class_name
`},
	{"kubernetes_job_v1", `
...
RRR spec.template
III spec.ttl_seconds_after_finished
`},
	{"kubernetes_service_v1", `
...
RRS spec.cluster_ip
..S^ spec.port.node_port
..S^ spec.port.target_port
`},
	{"kubernetes_stateful_set_v1", `
...
RRS spec.revision_history_limit
?I? spec.volume_claim_template.spec.resources.requests
`},
}
