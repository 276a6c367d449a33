apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: ConfigMap, metadata: {name: a-b}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: a.b}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: a.b, namespace: other}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: 1st}}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: "読者"}}
- {apiVersion: example.com/v1, kind: Declare, metadata: {name: "読者", namespace: other}}
- {apiVersion: example.com/v1, kind: Resources, metadata: {name: add, namespace: other}}
