# Kubernetes 1.34 refuses each of these, or never makes its pods.
# dep-prestop-sleep-long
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
        lifecycle:
          preStop:
            sleep:
              seconds: 60
---
# dep-hostusers-selector-mismatch
apiVersion: apps/v1
kind: Deployment
metadata:
  name: x2
  namespace: default
spec:
  selector:
    matchLabels:
      app: b
  template:
    metadata:
      labels:
        app: a
    spec:
      containers:
      - name: app
        image: nginx:1
      hostUsers: false
---
# job-indexed-nocompletions
apiVersion: batch/v1
kind: Job
metadata:
  name: x3
  namespace: default
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: app
        image: nginx:1
  completionMode: Indexed
  parallelism: 2
---
# job-failurepolicy-zero
apiVersion: batch/v1
kind: Job
metadata:
  name: x4
  namespace: default
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: app
        image: nginx:1
  podFailurePolicy:
    rules:
    - action: FailJob
      onExitCodes:
        operator: In
        values:
        - 0
---
# svc-sourceranges-annotation
apiVersion: v1
kind: Service
metadata:
  name: x5
  namespace: default
  annotations:
    service.beta.kubernetes.io/load-balancer-source-ranges: everyone
spec:
  selector:
    app: a
  ports:
  - port: 80
  type: LoadBalancer
---
# pvc-nomodes
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: x6
  namespace: default
spec:
  accessModes: []
  resources:
    requests:
      storage: 1Gi
---
# hpa-min-zero
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: x7
  namespace: default
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: d
  maxReplicas: 3
  metrics:
  - type: Resource
    resource:
      name: cpu
      target:
        type: Utilization
        averageUtilization: 50
  minReplicas: 0
---
# role-noverbs
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: x8
  namespace: default
rules:
- apiGroups:
  - ''
  resources:
  - pods
  verbs: []
---
# rq-fraction
apiVersion: v1
kind: ResourceQuota
metadata:
  name: x9
  namespace: default
spec:
  hard:
    pods: '1.5'
---
# ns-psa-level
apiVersion: v1
kind: Namespace
metadata:
  name: x10
  labels:
    pod-security.kubernetes.io/enforce: strict
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
spec:
  serviceName: long
  selector: {matchLabels: {app: long}}
  template:
    metadata: {labels: {app: long}}
    spec:
      containers:
        - name: c
          image: busybox:1.36

