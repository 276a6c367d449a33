apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
  labels: &labels {app: web}
spec:
  replicas: 0
  revisionHistoryLimit: 0
  minReadySeconds: 5
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: *labels
  template:
    metadata:
      creationTimestamp: null
      labels:
        <<: *labels
        tier: front
    spec:
      serviceAccount: web
      priorityClassName: shop-high
      runtimeClassName: sandboxed
      imagePullSecrets: [{name: registry}]
      os: {name: linux}
      hostUsers: true
      terminationGracePeriodSeconds: 0
      enableServiceLinks: false
      dnsPolicy: None
      dnsConfig:
        nameservers: [192.0.2.53]
        searches: [shop.example.com]
        options: [{name: ndots, value: "2"}, {name: edns0}]
      hostAliases: [{ip: 192.0.2.7, hostnames: [legacy]}]
      readinessGates: [{conditionType: example.com/ready}]
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        fsGroup: 0
        supplementalGroups: [3000, 2000]
        seccompProfile: {type: RuntimeDefault}
        sysctls: [{name: net.ipv4.ip_local_reserved_ports, value: ""}]
      tolerations:
      - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 0}
      - {key: dedicated, value: shop}
      - {operator: Exists}
      topologySpreadConstraints:
      - maxSkew: 2
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: ScheduleAnyway
        labelSelector: {matchLabels: *labels}
      affinity:
        podAffinity: {}
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions: [{key: disk, operator: In, values: [ssd, nvme, ""]}]
            - matchFields: [{key: metadata.name, operator: NotIn, values: [old]}]
          preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 1, preference: {matchExpressions: [{key: gpu, operator: DoesNotExist}]}}
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: *labels}, namespaceSelector: {}}
      initContainers:
      - name: proxy
        image: proxy:1
        restartPolicy: Always
        securityContext: {}
        resources: {}
        startupProbe: {grpc: {port: 9000}}
      containers:
      - name: web
        image: web:1.4
        imagePullPolicy: IfNotPresent
        command: [sh, -c, 'echo "${HOME}" $(MODE)', ""]
        ports:
        - {name: http, containerPort: 8080, hostPort: 0}
        - {containerPort: 5353, protocol: UDP}
        env:
        - {name: MODE, value: "on"}
        - {name: BLANK, value: ""}
        - {name: PASSWORD, valueFrom: {secretKeyRef: {name: database, key: password}}}
        - {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
        - {name: CORES, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
        envFrom:
        - {prefix: F_, configMapRef: {name: frozen, optional: true}}
        resources:
          requests: {cpu: 0.5, memory: 1024Mi}
          limits: {cpu: 2, memory: 1.5Gi}
        securityContext:
          allowPrivilegeEscalation: false
          procMount: Default
          capabilities: {drop: [ALL]}
        livenessProbe:
          httpGet: {port: http, httpHeaders: [{name: Accept, value: text/plain}]}
          initialDelaySeconds: 0
        readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 3}
        lifecycle:
          preStop: {exec: {command: [sleep, "5"]}}
        volumeMounts:
        - {name: scratch, mountPath: /tmp, readOnly: false}
        - {name: scripts, mountPath: /opt/start.sh, subPath: start.sh, readOnly: true}
      volumes:
      - {name: scratch, emptyDir: {}}
      - {name: implied}
      - {name: memory, emptyDir: {medium: Memory, sizeLimit: 64Mi}}
      - name: scripts
        configMap: {name: scripts.v2, defaultMode: 0755, items: [{key: start.sh, path: start.sh, mode: 0}]}
      - {name: database, secret: {secretName: database, defaultMode: 420}}
      - name: bundle
        projected:
          defaultMode: 0o440
          sources:
          - secret: {name: database}
          - secret: {name: registry}
          - configMap: {name: frozen}
          - serviceAccountToken: {path: token}
          - downwardAPI: {items: [{path: memory, resourceFieldRef: {containerName: web, resource: limits.memory, divisor: 1Mi}}]}
      - {name: labels, downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: metadata.labels}}]}}
      - {name: vault, csi: {driver: files.example.com, volumeAttributes: {role: web}}}
      - name: cache
        ephemeral:
          volumeClaimTemplate:
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: shop}
spec:
  serviceName: db
  podManagementPolicy: Parallel
  updateStrategy: {rollingUpdate: {partition: 1}}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      securityContext: {}
      containers:
      - {name: db, image: "db:16", volumeMounts: [{name: data, mountPath: /data}]}
  volumeClaimTemplates:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], storageClassName: shop-fast, resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: serviceless, namespace: shop}
spec:
  updateStrategy: {type: RollingUpdate}
  selector: {matchLabels: {app: serviceless}}
  template:
    metadata: {labels: {app: serviceless}}
    spec:
      securityContext: {runAsNonRoot: false}
      containers: [{name: main, image: "main:1", securityContext: {privileged: false}}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent, namespace: shop}
spec:
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 10%}}
  selector: {matchExpressions: [{key: app, operator: In, values: [agent]}]}
  template:
    metadata: {labels: {app: agent}}
    spec:
      hostNetwork: true
      hostPID: true
      containers:
      - name: agent
        image: agent:2
        ports: [{containerPort: 9100}]
        securityContext: {privileged: true, runAsUser: 0, seLinuxOptions: {type: spc_t}}
        volumeMounts: [{name: root, mountPath: /host, mountPropagation: HostToContainer}]
      volumes:
      - {name: root, hostPath: {path: /}}
      - {name: aws, awsElasticBlockStore: {volumeID: vol-1}}
      - {name: azure-disk, azureDisk: {diskName: d, diskURI: "https://disks.example.com/d.vhd"}}
      - {name: azure-file, azureFile: {secretName: database, shareName: s}}
      - {name: cinder, cinder: {volumeID: v}}
      - {name: fc, fc: {targetWWNs: ["500a0982991b8dc5"], lun: 0}}
      - {name: flex, flexVolume: {driver: example.com/lvm, options: {size: "1"}}}
      - {name: flocker, flocker: {datasetName: d}}
      - {name: gce, gcePersistentDisk: {pdName: d, readOnly: true}}
      - {name: git, gitRepo: {repository: "https://git.example.com/r"}}
      - {name: gluster, glusterfs: {endpoints: e, path: p}}
      - {name: iscsi, iscsi: {targetPortal: "192.0.2.1:3260", iqn: "iqn.2001-04.com.example:disk", lun: 0}}
      - {name: nfs, nfs: {server: nfs.example.com, path: /export}}
      - {name: claim, persistentVolumeClaim: {claimName: uploads, readOnly: true}}
      - {name: photon, photonPersistentDisk: {pdID: d}}
      - {name: quobyte, quobyte: {registry: "r.example.com:7861", volume: v}}
      - {name: rbd, rbd: {monitors: ["192.0.2.1:6789"], image: i, pool: p, user: u, secretRef: {name: database}}}
      - {name: vsphere, vsphereVolume: {volumePath: "[store] d.vmdk"}}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: legacy, namespace: shop}
spec:
  replicas: 0
  template:
    metadata: {labels: {app: legacy}}
    spec:
      containers: [{name: legacy, image: "legacy:1"}]
---
apiVersion: v1
kind: Pod
metadata: {name: debug}
spec:
  hostNetwork: true
  restartPolicy: Never
  tolerations: [{key: dedicated, operator: Exists}]
  containers:
  - name: debug
    image: debug:1
    stdin: yes
    tty: true
    ports: [{containerPort: 6060}]
    resources: {requests: {cpu: 100m}, limits: {cpu: 1, memory: 64Mi}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate, namespace: shop}
spec:
  backoffLimit: 0
  suspend: false
  ttlSecondsAfterFinished: 0
  template:
    metadata: {namespace: shop, labels: {app: migrate}}
    spec:
      restartPolicy: Never
      containers: [{name: migrate, image: "migrate:1"}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: shards, namespace: shop}
spec:
  completionMode: Indexed
  completions: 4
  backoffLimitPerIndex: 1
  maxFailedIndexes: 2
  podFailurePolicy:
    rules:
    - {action: FailIndex, onExitCodes: {containerName: shard, operator: In, values: [3, 42]}}
    - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
  template:
    spec:
      restartPolicy: Never
      containers: [{name: shard, image: "shard:1"}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: backup, namespace: shop}
spec:
  schedule: "0 3 1 1 *"
  timeZone: Europe/Oslo
  concurrencyPolicy: Forbid
  successfulJobsHistoryLimit: 0
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          containers: [{name: backup, image: "backup:1"}]
