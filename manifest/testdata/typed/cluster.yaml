# Storage, scheduling, scaling and admission.
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: shop-fast}
provisioner: files.example.com
volumeBindingMode: WaitForFirstConsumer
mountOptions: [noatime]
parameters: {tier: fast}
allowedTopologies:
- matchLabelExpressions: [{key: zone, values: [north, south]}]
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: files.example.com}
spec: {}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: shop-local}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  storageClassName: shop-local
  claimRef: {apiVersion: v1, kind: PersistentVolumeClaim, name: later, namespace: shop}
  local: {path: /mnt/disk}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [one]}]
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: shop-csi}
spec:
  capacity: {storage: 2Gi}
  accessModes: [ReadWriteMany, ReadOnlyMany]
  storageClassName: shop-csi
  csi:
    driver: files.example.com
    volumeHandle: share-1
    nodeStageSecretRef: {name: database, namespace: shop}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: shop-ceph}
spec:
  capacity: {storage: 2Gi}
  accessModes: [ReadWriteMany]
  storageClassName: shop-ceph
  cephfs: {monitors: ["192.0.2.1:6789"], user: shop}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: uploads, namespace: shop}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: shop-fast
  selector: {matchLabels: {use: uploads}}
  resources: {requests: {storage: 0.5Gi}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: shop-high}
value: 0
preemptionPolicy: Never
description: Serves customers.
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandboxed}
handler: sandbox
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web, namespace: shop}
spec:
  maxUnavailable: 0
  selector: {}
---
apiVersion: v1
kind: Namespace
metadata: {name: limited}
---
apiVersion: v1
kind: LimitRange
metadata: {name: limits, namespace: limited}
spec:
  limits:
  - {type: Container, max: {cpu: 2, memory: 1Gi}, default: {cpu: 1000m}, min: {ephemeral-storage: 1Mi}}
  - {type: Pod, max: {cpu: 4}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: quota, namespace: limited}
spec:
  hard: {pods: 10, requests.cpu: 2500m}
  scopes: [NotBestEffort]
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: legacy, namespace: shop}
spec:
  scaleTargetRef: {apiVersion: v1, kind: ReplicationController, name: legacy}
  maxReplicas: 3
  targetCPUUtilizationPercentage: 60
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web, namespace: shop}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 2
  maxReplicas: 9
  metrics:
  - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}
  - {type: ContainerResource, containerResource: {name: memory, container: web, target: {type: AverageValue, averageValue: 0.5Gi}}}
  - type: External
    external: {metric: {name: queue, selector: {matchLabels: {queue: orders}}}, target: {type: Value, value: 30}}
  - type: Object
    object:
      describedObject: {apiVersion: networking.k8s.io/v1, kind: Ingress, name: web}
      metric: {name: requests}
      target: {type: Value, value: 2k}
  behavior:
    scaleUp: {stabilizationWindowSeconds: 60}
    scaleDown: {selectPolicy: Disabled}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: plain, namespace: shop}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: absent}
  maxReplicas: 2
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.reports.example.com}
spec:
  group: reports.example.com
  version: v1
  groupPriorityMinimum: 100
  versionPriority: 10
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: shop-defaults}
webhooks:
- name: defaults.shop.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  reinvocationPolicy: IfNeeded
  namespaceSelector: {}
  clientConfig:
    caBundle: bm90IGEgY2VydGlmaWNhdGUK
    service: {name: hooks, namespace: shop, path: /mutate}
  rules: [{apiGroups: [unused.example.com], apiVersions: [v1], operations: [CREATE], resources: [orders]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: shop-checks}
webhooks:
- name: checks.shop.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: Ignore
  objectSelector: {matchLabels: {checked: "true"}}
  clientConfig: {service: {name: hooks, namespace: shop, port: 8443}}
  rules: [{apiGroups: [unused.example.com], apiVersions: ["*"], operations: ["*"], resources: [orders], scope: Namespaced}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: few-replicas}
spec:
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints:
    objectSelector: {matchLabels: {checked: "true"}}
    resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]
  matchConditions: [{name: named, expression: "object.metadata.name != ''"}]
  variables: [{name: replicas, expression: object.spec.replicas}]
  validations:
  - {expression: "variables.replicas <= 5"}
  - {expression: "variables.replicas >= 0", message: negative}
