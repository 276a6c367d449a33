{apiVersion: v1, kind: ServiceAccount, metadata: {name: keda-operator, namespace: keda}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: pod-security-webhook, namespace: pod-security-webhook}}
