# Two versions in one file: a line that ends in "# before" or "# after" is only in that one.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: gains-finalizer
  finalizers: [example.com/keep] # after
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: gains-sleep}
spec:
  selector: {matchLabels: {app: a}}
  template:
    metadata: {labels: {app: a}}
    spec:
      containers:
        - name: app
          image: nginx:1 # before
          image: nginx:2 # after
          lifecycle: {preStop: {sleep: {seconds: 5}}} # after
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: loses-sleep}
spec:
  selector: {matchLabels: {app: b}}
  template:
    metadata: {labels: {app: b}}
    spec:
      containers:
        - name: app
          image: nginx:1
          lifecycle: {preStop: {sleep: {seconds: 5}}} # before
---
apiVersion: autoscaling/v1 # before
apiVersion: autoscaling/v2 # after
kind: HorizontalPodAutoscaler
metadata: {name: changes-version}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: gains-sleep}
  maxReplicas: 3
---
apiVersion: v1 # before
kind: ConfigMap # before
metadata: {name: leaves} # before
