# The provider drops a field of each, so that every plan would show a change.
# dep-seccomp-profile-default
apiVersion: apps/v1
kind: Deployment
metadata:
  name: x1
  namespace: default
spec:
  selector:
    matchLabels:
      app: a
  template:
    metadata:
      labels:
        app: a
    spec:
      containers:
      - name: app
        image: nginx:1
      securityContext:
        seccompProfile:
          type: RuntimeDefault
          localhostProfile: a
---
# job-perindex-not-indexed
apiVersion: batch/v1
kind: Job
metadata:
  name: x2
  namespace: default
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: app
        image: nginx:1
  backoffLimitPerIndex: 1
---
# svc-lbclass-clusterip
apiVersion: v1
kind: Service
metadata:
  name: x3
  namespace: default
spec:
  selector:
    app: a
  ports:
  - port: 80
  loadBalancerClass: example.com/a
