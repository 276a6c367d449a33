# Configuration, identity and access.
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels: {team: storefront}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: scripts.v2
  namespace: shop
  annotations:
    note: "${not.a.reference} and %{ not a directive }"
    empty:
data:
  start.sh: |
    #!/bin/sh
    echo "home is ${HOME}, pid $$, not $${THIS} or %{that} or %%{those}" `date`
    cat <<EOF
    C:\temp\new
    EOF
  windows.txt: "one\r\ntwo\r\n"
  plain.txt: |-
    two
    lines
  blank: ""
  "8080": tcp/web
  value: dynamic
  snowman: "☃ 😀"
binaryData:
  logo.png: iVBORw0KGgoA/w==
---
apiVersion: v1
kind: ConfigMap
metadata: {name: frozen, namespace: shop}
immutable: true
---
apiVersion: v1
kind: Secret
metadata: {name: database, namespace: shop}
data:
  user: YWRtaW4=
  password: b2xk
  key.der: MIIB/wAC
  decomposed: ZcyB
  blank: ""
stringData:
  password: "pa${ss}word"
  also-blank: ""
---
apiVersion: v1
kind: Secret
metadata: {name: registry, namespace: shop}
type: kubernetes.io/dockerconfigjson
stringData:
  .dockerconfigjson: '{"auths":{}}'
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: web, namespace: shop}
automountServiceAccountToken: false
imagePullSecrets: [{name: registry}]
secrets: [{name: database}, {name: web-token}]
---
apiVersion: v1
kind: Secret
metadata:
  name: web-token
  namespace: shop
  annotations: {kubernetes.io/service-account.name: web}
type: kubernetes.io/service-account-token
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: default, namespace: shop}
imagePullSecrets: [{name: registry}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader, namespace: shop}
rules:
- apiGroups: ["", apps]
  resources: [pods, deployments]
  resourceNames: [web]
  verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: readers, namespace: shop}
roleRef: {kind: Role, name: reader}
subjects:
- {kind: ServiceAccount, name: web}
- {kind: Group, name: "shop:support"}
- {kind: User, name: robot, apiGroup: rbac.authorization.k8s.io}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "shop:metrics"
  namespace: ignored
  labels: {shop.example.com/aggregate: "true"}
rules:
- nonResourceURLs: [/metrics]
  verbs: [get]
- apiGroups: [""]
  resources: [nodes]
  verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "shop:all"}
aggregationRule:
  clusterRoleSelectors:
  - matchLabels: {shop.example.com/aggregate: "true"}
rules: []
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "shop:metrics"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "shop:metrics"}
subjects: [{kind: ServiceAccount, name: web, namespace: shop}]
