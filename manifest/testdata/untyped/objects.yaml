# Each object needs kubernetes_manifest. Its annotation names the field that is the reason.
apiVersion: shop.example.com/v1
kind: Order
metadata: {name: first, namespace: default, annotations: {reason: ""}}
spec:
  serial: 9007199254740993
  weight: 1.5
  gift: false
  note: null
  lines: ["${tea}", "a\nb"]
  tags: {"${key}": "%{value}", "a:b": "1"}
  wrapping: {}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: bare, annotations: {reason: ""}}
spec:
  replicas: 0
  selector: {matchLabels: {app: bare}}
  template:
    metadata: {labels: {app: bare}}
    spec:
      containers:
      - name: main
        image: main:1
        env: [{name: BLANK, value: ""}]
        resources: {limits: {cpu: 1000m}}
        volumeMounts: [{name: scratch, mountPath: /tmp, readOnly: false}]
      volumes: [{name: scratch, emptyDir: {}}]
---
apiVersion: v1
kind: Pod
metadata: {name: ceph, annotations: {reason: "spec.volumes[0].cephfs"}}
spec:
  containers: [{name: main, image: "main:1", volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, cephfs: {monitors: ["192.0.2.1:6789"]}}]
---
apiVersion: v1
kind: Pod
metadata: {name: tolerant, annotations: {reason: "spec.tolerations[0]"}}
spec:
  tolerations: [{key: node.kubernetes.io/disk-pressure, operator: Exists}]
  containers: [{name: main, image: "main:1"}]
---
apiVersion: v1
kind: Pod
metadata: {name: windows, annotations: {reason: spec.os}}
spec:
  os: {name: windows}
  containers: [{name: main, image: "main:1"}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: sleepy, annotations: {reason: "spec.template.spec.containers[0].lifecycle.preStop.sleep"}}
spec:
  replicas: 0
  selector: {matchLabels: {app: sleepy}}
  template:
    metadata: {labels: {app: sleepy}}
    spec:
      containers: [{name: main, image: "main:1", lifecycle: {preStop: {sleep: {seconds: 5}}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: queue, annotations: {reason: spec.completions}}
spec:
  parallelism: 2
  template:
    metadata: {labels: {app: queue}}
    spec:
      restartPolicy: Never
      containers: [{name: main, image: "main:1"}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: indexed, annotations: {reason: spec.completionMode}}
spec:
  completionMode: Indexed
  completions: 2
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: "main:1"}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: any-container, annotations: {reason: "spec.podFailurePolicy.rules[0].onExitCodes.containerName"}}
spec:
  podFailurePolicy:
    rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: "main:1"}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: punctual, annotations: {reason: spec.startingDeadlineSeconds}}
spec:
  schedule: "0 3 1 1 *"
  startingDeadlineSeconds: 0
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: main, image: "main:1"}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: classless, annotations: {reason: spec.storageClassName}}
spec:
  storageClassName: ""
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 900Gi}}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: dns-1, annotations: {reason: "ports[0].protocol"}}
addressType: IPv4
ports: [{name: dns, port: 53, protocol: UDP, appProtocol: dns}]
endpoints: [{addresses: [192.0.2.53]}]
---
apiVersion: v1
kind: Service
metadata: {name: nearby, annotations: {reason: spec.trafficDistribution}}
spec:
  trafficDistribution: PreferClose
  ports: [{port: 80}]
---
apiVersion: v1
kind: Secret
metadata: {name: guarded, finalizers: [example.com/keep], annotations: {reason: metadata.finalizers}}
stringData: {password: hunter2}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: powerless, annotations: {reason: rules}}
rules: []
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: two-regions, annotations: {reason: allowedTopologies}}
provisioner: files.example.com
allowedTopologies:
- matchLabelExpressions: [{key: zone, values: [north]}]
- matchLabelExpressions: [{key: rack, values: [one]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: reasoned, annotations: {reason: "spec.validations[0].reason"}}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]
  validations: [{expression: "true", reason: Forbidden}]
