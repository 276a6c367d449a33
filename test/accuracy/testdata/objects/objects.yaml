# Valid objects. Each gets the name "web" unless it has one, and the namespace "default" if its kind needs one.
# A pod's spec that is empty here takes each of podspecs.yaml in turn.
- {apiVersion: v1, kind: Pod, metadata: {labels: {app: web}}, spec: {}}
- apiVersion: apps/v1
  kind: Deployment
  spec: {selector: &selector {matchLabels: {app: web}}, template: &host {metadata: {labels: {app: web}}, spec: {}}}
- {apiVersion: apps/v1, kind: StatefulSet, spec: {serviceName: web, selector: *selector, template: *host}}
- {apiVersion: apps/v1, kind: DaemonSet, spec: {selector: *selector, template: *host}}
- {apiVersion: batch/v1, kind: Job, spec: {template: {spec: {restartPolicy: Never}}}}
- {apiVersion: batch/v1, kind: CronJob, spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {restartPolicy: OnFailure}}}}}}

- apiVersion: v1
  kind: Pod
  metadata:
    labels: {app.kubernetes.io/name: web}
    annotations: {example.com/owner: shop}
    finalizers: [example.com/cleanup]
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: 6f1c2a, controller: true}]
  spec: {restartPolicy: Never, activeDeadlineSeconds: 600, nodeName: node-1, containers: &main [{name: main, image: busybox}]}
- apiVersion: apps/v1
  kind: Deployment
  spec:
    replicas: 3
    minReadySeconds: 10
    progressDeadlineSeconds: 100
    revisionHistoryLimit: 5
    strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}
    selector: {matchLabels: {app: web}, matchExpressions: [{key: tier, operator: In, values: [front]}]}
    template: {metadata: {labels: {app: web, tier: front}}, spec: {restartPolicy: Always, containers: *main}}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {finalizers: [foregroundDeletion]}
  spec: {strategy: {type: Recreate}, selector: *selector, template: &template {metadata: {labels: {app: web}}, spec: {containers: *main}}}
- apiVersion: apps/v1
  kind: StatefulSet
  spec:
    serviceName: web
    replicas: 2
    podManagementPolicy: Parallel
    updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
    persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
    selector: *selector
    template: {metadata: {labels: {app: web}}, spec: {containers: [{name: main, image: busybox, volumeMounts: [{name: data, mountPath: /data}]}]}}
    volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
- {apiVersion: apps/v1, kind: StatefulSet, spec: {ordinals: {start: 1}, updateStrategy: {type: OnDelete}, selector: *selector, template: *template}}
- apiVersion: apps/v1
  kind: DaemonSet
  spec: {minReadySeconds: 5, updateStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 10%, maxUnavailable: 0}}, selector: *selector, template: *template}
- {apiVersion: apps/v1, kind: ReplicaSet, spec: {replicas: 2, selector: *selector, template: *template}}
- {apiVersion: v1, kind: ReplicationController, spec: {replicas: 2, selector: {app: web}, template: *template}}
- apiVersion: batch/v1
  kind: Job
  spec:
    completions: 4
    parallelism: 2
    backoffLimit: 3
    activeDeadlineSeconds: 600
    ttlSecondsAfterFinished: 60
    podFailurePolicy:
      rules:
      - {action: FailJob, onExitCodes: {containerName: main, operator: In, values: [1, 42]}}
      - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
    template: &once {spec: {restartPolicy: Never, containers: *main}}
- apiVersion: batch/v1
  kind: Job
  spec:
    completionMode: Indexed
    completions: 10
    parallelism: 3
    backoffLimitPerIndex: 1
    maxFailedIndexes: 5
    podReplacementPolicy: Failed
    managedBy: example.com/queue
    suspend: true
    successPolicy: {rules: [{succeededIndexes: "0,2-4", succeededCount: 2}]}
    podFailurePolicy: {rules: [{action: FailIndex, onExitCodes: {operator: NotIn, values: [0, 3]}}]}
    template: *once
- apiVersion: batch/v1
  kind: Job
  spec: {manualSelector: true, selector: *selector, template: {metadata: {labels: {app: web}}, spec: {restartPolicy: OnFailure, containers: *main}}}
- apiVersion: batch/v1
  kind: CronJob
  spec:
    schedule: "*/5 1-3 * * MON"
    timeZone: Europe/Berlin
    concurrencyPolicy: Forbid
    startingDeadlineSeconds: 60
    successfulJobsHistoryLimit: 2
    failedJobsHistoryLimit: 1
    jobTemplate: {spec: {backoffLimit: 2, template: *once}}

- apiVersion: v1
  kind: Service
  spec:
    selector: {app: web}
    ports: [{name: http, port: 80, targetPort: http, appProtocol: http}, {name: dns, port: 53, targetPort: 5353, protocol: UDP}]
    sessionAffinity: ClientIP
    sessionAffinityConfig: {clientIP: {timeoutSeconds: 600}}
    internalTrafficPolicy: Local
- {apiVersion: v1, kind: Service, spec: {clusterIP: None, publishNotReadyAddresses: true, trafficDistribution: PreferClose, selector: {app: web}, ports: [{port: 80}]}}
- apiVersion: v1
  kind: Service
  spec:
    type: LoadBalancer
    loadBalancerClass: example.com/internal
    loadBalancerSourceRanges: [192.0.2.0/24]
    allocateLoadBalancerNodePorts: true
    externalTrafficPolicy: Local
    healthCheckNodePort: 31000
    ports: [{port: 443, nodePort: 30443}]
- {apiVersion: v1, kind: Service, spec: {type: NodePort, ipFamilyPolicy: RequireDualStack, ipFamilies: [IPv4, IPv6], externalIPs: [192.0.2.7], ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, spec: {type: ExternalName, externalName: db.example.com}}
- apiVersion: v1
  kind: Endpoints
  subsets: [{addresses: [{ip: 10.1.0.1, hostname: db-0}], ports: [{name: sql, port: 5432, protocol: TCP, appProtocol: postgres}, {name: stats, port: 9187}]}]
- apiVersion: discovery.k8s.io/v1
  kind: EndpointSlice
  addressType: IPv4
  endpoints: [{addresses: [10.1.0.1], hostname: db-0, nodeName: node-1, conditions: {ready: true}, hints: {forZones: [{name: zone-a}]}}]
  ports: [{name: sql, port: 5432, protocol: TCP}]
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  spec:
    ingressClassName: nginx
    tls: [{hosts: [shop.example.com], secretName: shop-tls}]
    rules:
    - host: shop.example.com
      http:
        paths:
        - {path: /api, pathType: Prefix, backend: {service: {name: api, port: {number: 80}}}}
        - {path: /old, pathType: ImplementationSpecific, backend: {service: {name: web, port: {name: http}}}}
- {apiVersion: networking.k8s.io/v1, kind: Ingress, spec: {defaultBackend: {resource: {apiGroup: example.com, kind: Bucket, name: assets}}}}
- apiVersion: networking.k8s.io/v1
  kind: IngressClass
  spec: {controller: example.com/ingress, parameters: {apiGroup: example.com, kind: Settings, name: edge, scope: Namespace, namespace: edge}}
- apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  spec:
    podSelector: *selector
    policyTypes: [Ingress, Egress]
    ingress: [{from: [{namespaceSelector: {matchLabels: {team: shop}}, podSelector: {}}], ports: [{port: http, protocol: TCP}]}]
    egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}], ports: [{port: 8000, endPort: 8100}]}]

- {apiVersion: v1, kind: ConfigMap, immutable: true, data: {app.conf: "mode=fast"}, binaryData: {logo.png: aGVsbG8=}}
- {apiVersion: v1, kind: Secret, type: kubernetes.io/tls, data: {tls.crt: Y2VydA==, tls.key: a2V5}}
- {apiVersion: v1, kind: Secret, type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: '{"auths": {}}'}}
- {apiVersion: v1, kind: Secret, type: kubernetes.io/basic-auth, stringData: {username: web}}
- {apiVersion: v1, kind: Secret, type: kubernetes.io/service-account-token, metadata: {annotations: {kubernetes.io/service-account.name: web}}}
- {apiVersion: v1, kind: ServiceAccount, automountServiceAccountToken: false, imagePullSecrets: [{name: registry}]}
- apiVersion: v1
  kind: Namespace
  metadata: {labels: {pod-security.kubernetes.io/enforce: baseline, pod-security.kubernetes.io/enforce-version: v1.30}}
  spec: {finalizers: [example.com/cleanup]}
- apiVersion: v1
  kind: PersistentVolumeClaim
  spec: {accessModes: [ReadWriteOnce], storageClassName: fast, volumeMode: Block, selector: *selector, resources: {requests: {storage: 1Gi}}}
- apiVersion: v1
  kind: PersistentVolumeClaim
  spec:
    accessModes: [ReadWriteOncePod]
    volumeAttributesClassName: gold
    resources: {requests: {storage: 1Gi}}
    dataSourceRef: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly}
- apiVersion: v1
  kind: PersistentVolume
  spec:
    capacity: {storage: 10Gi}
    accessModes: [ReadWriteOnce]
    persistentVolumeReclaimPolicy: Retain
    local: {path: /mnt/disk}
    nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node-1]}]}]}}
- apiVersion: v1
  kind: PersistentVolume
  spec:
    capacity: {storage: 10Gi}
    accessModes: [ReadWriteMany]
    csi: {driver: disk.example.com, volumeHandle: vol-1, nodePublishSecretRef: {name: disk, namespace: storage}, nodeExpandSecretRef: {name: disk, namespace: storage}}
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  provisioner: disk.example.com
  parameters: {type: ssd}
  reclaimPolicy: Retain
  volumeBindingMode: WaitForFirstConsumer
  allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [a, b]}]}]
- apiVersion: storage.k8s.io/v1
  kind: CSIDriver
  spec: {attachRequired: false, fsGroupPolicy: File, volumeLifecycleModes: [Ephemeral], tokenRequests: [{audience: vault, expirationSeconds: 3600}]}

- {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, rules: [{apiGroups: [""], resources: [pods], resourceNames: [web], verbs: [get]}]}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  rules: [{apiGroups: [apps], resources: [deployments], verbs: [list]}, {nonResourceURLs: [/metrics], verbs: [get]}]
- {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, aggregationRule: {clusterRoleSelectors: [*selector]}}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
  subjects: [{kind: ServiceAccount, name: web}, {kind: User, apiGroup: rbac.authorization.k8s.io, name: admin}]
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
  subjects: [{kind: ServiceAccount, name: web, namespace: shop}, {kind: Group, name: staff}]

- apiVersion: autoscaling/v1
  kind: HorizontalPodAutoscaler
  spec: {scaleTargetRef: &target {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 2, maxReplicas: 5, targetCPUUtilizationPercentage: 70}
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  spec:
    scaleTargetRef: *target
    minReplicas: 2
    maxReplicas: 10
    metrics:
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}
    - {type: ContainerResource, containerResource: {name: memory, container: main, target: {type: AverageValue, averageValue: 500Mi}}}
    - {type: Pods, pods: {metric: {name: requests}, target: {type: AverageValue, averageValue: "100"}}}
    - {type: Object, object: {describedObject: *target, metric: {name: lag}, target: {type: Value, value: "30"}}}
    - {type: External, external: {metric: {name: queue}, target: {type: Value, value: "30"}}}
    behavior: {scaleDown: {stabilizationWindowSeconds: 120, selectPolicy: Min, policies: [{type: Percent, value: 50, periodSeconds: 60}]}}
- {apiVersion: policy/v1, kind: PodDisruptionBudget, spec: {minAvailable: 50%, selector: *selector}}
- {apiVersion: policy/v1, kind: PodDisruptionBudget, spec: {maxUnavailable: 1, unhealthyPodEvictionPolicy: AlwaysAllow, selector: *selector}}
- {apiVersion: v1, kind: ResourceQuota, spec: {hard: {requests.cpu: "4", services: "5", count/jobs.batch: "10", requests.storage: 10Gi}}}
- apiVersion: v1
  kind: ResourceQuota
  spec: {hard: {pods: "10", limits.memory: 4Gi}, scopes: [NotTerminating], scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}}
- apiVersion: v1
  kind: LimitRange
  spec:
    limits:
    - {type: Container, min: {cpu: 100m}, defaultRequest: {cpu: 200m}, default: {cpu: 500m}, max: {cpu: "2"}, maxLimitRequestRatio: {cpu: "4"}}
    - {type: PersistentVolumeClaim, max: {storage: 10Gi}}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, value: 1000000, preemptionPolicy: Never}
- apiVersion: node.k8s.io/v1
  kind: RuntimeClass
  handler: runsc
  overhead: {podFixed: {cpu: 100m}}
  scheduling: {nodeSelector: {sandbox: "true"}, tolerations: [{key: sandbox, operator: Exists}]}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  webhooks:
  - name: policy.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    failurePolicy: Ignore
    clientConfig: {service: {name: policy, namespace: system, path: /validate, port: 8443}}
    rules: &rules [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [widgets, widgets/status], scope: Namespaced}]
    namespaceSelector: *selector
    matchConditions: [{name: always, expression: "true"}]
- apiVersion: admissionregistration.k8s.io/v1
  kind: MutatingWebhookConfiguration
  webhooks:
  - {name: inject.example.com, admissionReviewVersions: [v1], sideEffects: NoneOnDryRun, reinvocationPolicy: IfNeeded, clientConfig: {url: "https://inject.example.com/pods"}, rules: *rules}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  spec:
    failurePolicy: Fail
    paramKind: {apiVersion: v1, kind: ConfigMap}
    matchConstraints: {matchPolicy: Exact, resourceRules: *rules}
    validations: [{expression: "true", message: too many, reason: Forbidden}]
- apiVersion: apiregistration.k8s.io/v1
  kind: APIService
  metadata: {name: v1.metrics.example.com}
  spec: {group: metrics.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 10, insecureSkipTLSVerify: true, service: {name: metrics, namespace: system, port: 443}}
- apiVersion: certificates.k8s.io/v1
  kind: CertificateSigningRequest
  spec:
    signerName: example.com/web
    expirationSeconds: 3600
    usages: [digital signature, server auth]
    request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHTk1FRUNBUUF3RGpFTU1Bb0dBMVVFQXd3RGQyVmlNQ293QlFZREsyVndBeUVBWkRqTERRZkhWcUFRSVBVTAp4TTNrNHpNcmZETHJIRGlRNGREUEtmNW1BajJnQURBRkJnTXJaWEFEUVFDV25LN3FWL3JORXFqZXlQZnQzWnY0CitsQk1rbjhJNktIVFczSVBHdkNJRmk0OS9oZDBQRzNZNVNhN0kzZFNCdURIRHJ6R0JUcHlqWHJDdHFQUk5FVUYKLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
