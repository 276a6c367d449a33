apiVersion: v1
kind: ConfigMap
metadata:
  name: flags
data:
  banner: "Hello, ${NAME}"
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  name: leader
spec:
  leaseDurationSeconds: 15
