# Two versions in one file: a line that ends in "# before" or "# after" is only in that one.
apiVersion: apps/v1
kind: Deployment
metadata: {name: lines-deleted}
spec:
  selector: {matchLabels: {app: a}}
  strategy: {rollingUpdate: {maxSurge: 3, maxUnavailable: 0}} # before
  template:
    metadata: {labels: {app: a}}
    spec:
      schedulerName: other # before
      serviceAccountName: admin # before
      initContainers:
        - name: first
          image: busybox
          imagePullPolicy: Never # before
          resources: {limits: {memory: 64Mi}} # before
      containers:
        - name: app
          image: nginx:1
          imagePullPolicy: Always # before
          terminationMessagePolicy: FallbackToLogsOnError # before
          resources: # before
            limits: {cpu: "1"} # before
            requests: {cpu: 100m} # before
        - name: half
          image: localhost:5000/half
          resources:
            limits: {cpu: "1"} # before
            requests: {cpu: 100m}
      volumes:
        - name: disk
          azureDisk:
            diskName: d
            diskURI: https://example.com/d.vhd
            kind: Dedicated # before
        - name: ceph
          rbd:
            monitors: [a]
            image: i
            keyring: /etc/other # before
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: container-put-first}
spec:
  selector: {matchLabels: {app: b}}
  strategy: {type: Recreate} # before
  template:
    metadata: {labels: {app: b}}
    spec:
      containers:
        - {name: proxy, image: "envoy:1"} # after
        - {name: app, image: "nginx:1", imagePullPolicy: Never, resources: {limits: {memory: 4Gi}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: images}
spec:
  selector: {matchLabels: {app: c}}
  strategy: {type: Recreate}
  template:
    metadata: {labels: {app: c}}
    spec:
      containers:
        - {name: latest, image: "example.com/a/b:latest"}
        - {name: digest, image: "a@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"}
        - {name: both, image: "a:latest@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"}
        - {name: short-digest, image: "a:latest@sha256:0123"}
        - {name: port, image: "Example.com:5000/a_b/c--d"}
        - {name: capitals, image: IMAGE}
        - {name: stand-in, image: "${REGISTRY}/a:latest"}
        - {name: hexadecimal, image: "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: lines-deleted}
spec:
  selector: {matchLabels: {app: d}}
  updateStrategy: {rollingUpdate: {maxUnavailable: 5}} # before
  template:
    metadata: {labels: {app: d}}
    spec:
      containers:
        - name: app
          image: nginx:1
          resources: {requests: {cpu: 100m}} # before
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: on-delete}
spec:
  selector: {matchLabels: {app: e}}
  updateStrategy: {type: OnDelete} # before
  template:
    metadata: {labels: {app: e}}
    spec:
      containers: [{name: app, image: "nginx:1"}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: lines-deleted}
spec:
  serviceName: s
  selector: {matchLabels: {app: f}}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Delete} # before
  template:
    metadata: {labels: {app: f}}
    spec:
      containers:
        - name: app
          image: nginx:1
          resources: {requests: {cpu: 100m}} # before
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: lines-deleted}
spec:
  schedule: "0 0 1 1 *"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          schedulerName: other # before
          containers:
            - name: app
              image: nginx:1
              imagePullPolicy: Always # before
              resources: {requests: {cpu: 100m}} # before
---
apiVersion: v1
kind: Service
metadata: {name: port-put-first}
spec:
  internalTrafficPolicy: Local # before
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 60}} # before
  ports:
    - {name: https, port: 443} # after
    - {name: http, port: 80}
---
apiVersion: v1
kind: Service
metadata: {name: lines-deleted}
spec:
  type: NodePort
  externalTrafficPolicy: Local # before
  ports:
    - port: 80
      targetPort: 8080 # before
---
apiVersion: v1
kind: Service
metadata: {name: type-deleted}
spec:
  type: NodePort # before
  ports: [{port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: external-address}
spec:
  externalIPs: [192.0.2.1]
  externalTrafficPolicy: Local # before
  ports: [{port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: alias}
spec: {type: ExternalName, externalName: example.com, ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: headless}
spec: {clusterIP: None, ports: [{port: 80}]}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: scope-deleted}
spec:
  controller: example.com/c
  parameters:
    kind: Settings
    apiGroup: example.com
    name: s
    scope: Namespace # before
    namespace: default # before
---
apiVersion: v1
kind: LimitRange
metadata: {name: request-deleted}
spec:
  limits:
    - type: Container
      maxLimitRequestRatio: {cpu: "4"}
      defaultRequest: {cpu: 100m} # before
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: target-deleted}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: images}
  maxReplicas: 3
  targetCPUUtilizationPercentage: 50 # before
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: lines-deleted}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: lines-deleted}
  maxReplicas: 3
  metrics: [{type: Resource, resource: {name: memory, target: {type: Utilization, averageUtilization: 50}}}] # before
  behavior:
    scaleUp: {stabilizationWindowSeconds: 60, policies: [{type: Pods, value: 1, periodSeconds: 60}]} # before
    scaleDown: {stabilizationWindowSeconds: 30}
