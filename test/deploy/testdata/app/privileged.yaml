apiVersion: apps/v1
kind: Deployment
metadata: {name: privileged, namespace: faults-strict}
spec:
  selector: {matchLabels: {app: privileged}}
  template:
    metadata: {labels: {app: privileged}}
    spec:
      containers:
        - name: app
          image: local.test/busybox:user
          securityContext:
            privileged: true # privileged
