apiVersion: v1
kind: ConfigMap
metadata:
  name: nulls
  labels: {a: null, b: text}
  annotations: {a: null, b: text}
data: {a: null, b: text}
---
apiVersion: v1
kind: Secret
metadata: {name: nulls}
data: {a: null}
stringData: {b: null, c: text}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: nulls}
spec:
  selector: {matchLabels: {app: nulls, a: null}}
  template:
    metadata:
      labels: {app: nulls, a: null}
      annotations: {a: null}
    spec:
      nodeSelector: {disk: null}
      containers:
        - name: c
          image: busybox:1.36
          resources: {limits: {cpu: null, memory: 1Gi}}
