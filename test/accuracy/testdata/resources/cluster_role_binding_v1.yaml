monitors:
  metadata: {name: monitors}
  role_ref: {api_group: rbac.authorization.k8s.io, kind: ClusterRole, name: monitor}
  subject:
    - {kind: ServiceAccount, name: scraper, namespace: monitoring}
    - {kind: Group, name: "example:operators", api_group: rbac.authorization.k8s.io}
