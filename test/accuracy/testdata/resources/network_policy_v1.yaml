inbound:
  metadata: {name: inbound}
  spec:
    policy_types: [Ingress]
    pod_selector: {match_labels: {app: db}}
    ingress:
      - ports: [{port: postgres, protocol: TCP}]
        from:
          - pod_selector: {match_expressions: [{key: app, operator: In, values: [web]}]}
            namespace_selector: {match_labels: {team: shop}}
          - ip_block: {cidr: "2001:db8::/32"}
outbound:
  metadata: {name: outbound}
  spec:
    policy_types: [Ingress, Egress]
    pod_selector: {}
    egress:
      - ports: [{port: "32000", end_port: 32768, protocol: UDP}]
        to: [{ip_block: {cidr: 172.16.0.0/16, except: [172.16.1.0/24]}}]
