monitor:
  metadata: {name: "example.com:monitor"}
  rule:
    - {api_groups: [""], resources: [nodes], resource_names: [node-1], verbs: [get]}
    - {non_resource_urls: [/metrics], verbs: [get]}
aggregated:
  metadata: {name: aggregated}
  aggregation_rule:
    cluster_role_selectors:
      - {match_labels: {example.com/aggregate: "true"}, match_expressions: [{key: tier, operator: NotIn, values: [admin]}]}
