readers:
  metadata: {name: readers, namespace: shop}
  role_ref: {api_group: rbac.authorization.k8s.io, kind: Role, name: "shop:reader"}
  subject:
    - {kind: ServiceAccount, name: runner, namespace: shop}
    - {kind: User, name: dev@example.com, api_group: rbac.authorization.k8s.io}
