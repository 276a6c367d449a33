apiVersion: v1
kind: ServiceAccount
metadata: {name: few, namespace: default}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: few}
rules:
  - {apiGroups: ["*"], resources: [poddisruptionbudgets, runtimeclasses, csidrivers, things, configmaps], verbs: [create, get, patch]}
  - {apiGroups: ["*"], resources: [cronjobs, ingresses, ingressclasses], verbs: [create, get, update]}
  - {apiGroups: ["*"], resources: [customresourcedefinitions], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: few}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: few}
subjects: [{kind: ServiceAccount, name: few, namespace: default}]
