# Each is put into a Pod and into each workload's template, over a container named "main".
plain:
  containers:
  - name: main
    image: nginx:1.27
    imagePullPolicy: IfNotPresent
    command: [nginx]
    ports: [{name: http, containerPort: 80}, {name: dns, containerPort: 53, hostPort: 5353, protocol: UDP}, {containerPort: 9000, protocol: SCTP}]
    resources: {requests: {cpu: 100m, memory: 64Mi}, limits: {cpu: "1", memory: 128Mi, example.com/gpu: "1", hugepages-2Mi: 4Mi}}
    terminationMessagePolicy: FallbackToLogsOnError
probes:
  terminationGracePeriodSeconds: 45
  containers:
  - name: main
    image: nginx:1.27
    ports: [{name: http, containerPort: 80}]
    livenessProbe: {httpGet: {path: /live, port: http, scheme: HTTPS, httpHeaders: [{name: X-Probe, value: live}]}, periodSeconds: 5, successThreshold: 1}
    readinessProbe: {tcpSocket: {port: 80}, initialDelaySeconds: 3, successThreshold: 2, timeoutSeconds: 2}
    startupProbe: {grpc: {port: 9090}, failureThreshold: 30}
    lifecycle: {postStart: {exec: {command: [warm]}}}
hooks:
  terminationGracePeriodSeconds: 20
  containers:
  - name: main
    image: nginx:1.27
    livenessProbe: {exec: {command: [check]}, terminationGracePeriodSeconds: 10}
    lifecycle: {preStop: {sleep: {seconds: 15}}}
    resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}, {resourceName: memory, restartPolicy: NotRequired}]
  initContainers:
  - {name: setup, image: busybox}
  - {name: proxy, image: envoy, restartPolicy: Always, readinessProbe: {tcpSocket: {port: 15000}}}
environment:
  containers:
  - name: main
    image: busybox
    env:
    - {name: MODE, value: fast}
    - {name: NODE, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: spec.nodeName}}}
    - {name: TIER, valueFrom: {fieldRef: {fieldPath: "metadata.labels['app']"}}}
    - {name: HEAP, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}
    - {name: URL, valueFrom: {configMapKeyRef: {name: settings, key: url, optional: true}}}
    - {name: KEY, valueFrom: {secretKeyRef: {name: keys, key: api.key}}}
    envFrom: [{prefix: APP_, configMapRef: {name: settings}}, {secretRef: {name: keys}}]
security:
  os: {name: linux}
  securityContext:
    runAsUser: 1000
    runAsGroup: 1000
    runAsNonRoot: true
    fsGroup: 2000
    fsGroupChangePolicy: OnRootMismatch
    supplementalGroups: [3000]
    seccompProfile: {type: RuntimeDefault}
    sysctls: [{name: net.core.somaxconn, value: "1024"}, {name: kernel.shm_rmid_forced, value: "1"}]
  containers:
  - name: main
    image: busybox
    securityContext:
      allowPrivilegeEscalation: false
      privileged: false
      runAsNonRoot: true
      capabilities: {add: [NET_BIND_SERVICE], drop: [ALL]}
      seccompProfile: {type: Localhost, localhostProfile: profiles/main.json}
isolation:
  hostUsers: false
  hostPID: false
  hostNetwork: false
  shareProcessNamespace: true
  securityContext: {appArmorProfile: {type: RuntimeDefault}, supplementalGroupsPolicy: Strict, seLinuxChangePolicy: Recursive}
  containers:
  - {name: main, image: busybox, securityContext: {procMount: Unmasked, appArmorProfile: {type: Localhost, localhostProfile: main-profile}}}
windows:
  os: {name: windows}
  hostNetwork: true
  securityContext: {windowsOptions: {hostProcess: true, runAsUserName: 'NT AUTHORITY\SYSTEM'}}
  containers:
  - {name: main, image: nanoserver, securityContext: {windowsOptions: {hostProcess: true, gmsaCredentialSpecName: web}}}
network:
  hostNetwork: true
  hostIPC: true
  hostname: web
  subdomain: shop
  dnsPolicy: None
  dnsConfig: {nameservers: [10.0.0.10], searches: [shop.svc.cluster.local], options: [{name: ndots, value: "2"}]}
  hostAliases: [{ip: 10.1.2.3, hostnames: [db.local]}]
  serviceAccountName: web
  imagePullSecrets: [{name: registry}]
  readinessGates: [{conditionType: example.com/ready}]
  containers: [{name: main, image: busybox, ports: [{containerPort: 8080, hostPort: 8080}]}, {name: side, image: busybox, ports: [{containerPort: 8081}]}]
placement:
  nodeSelector: {kubernetes.io/os: linux}
  priorityClassName: high
  runtimeClassName: gvisor
  tolerations: [{key: gpu, operator: Equal, value: "true", effect: NoSchedule}, {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 60}]
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions: [{key: zone, operator: In, values: [a, b]}, {key: cores, operator: Gt, values: ["4"]}]
          matchFields: [{key: metadata.name, operator: NotIn, values: [node-1]}]
      preferredDuringSchedulingIgnoredDuringExecution: [{weight: 10, preference: {matchExpressions: [{key: ssd, operator: Exists}]}}]
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 100, podAffinityTerm: {topologyKey: kubernetes.io/hostname, namespaces: [shop], labelSelector: {matchLabels: {app: web}}}}
  topologySpreadConstraints:
  - {maxSkew: 1, minDomains: 2, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, nodeTaintsPolicy: Honor, labelSelector: {matchLabels: {app: web}}, matchLabelKeys: [revision]}
gates:
  preemptionPolicy: Never
  schedulingGates: [{name: example.com/quota}, {name: approval}]
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - {topologyKey: zone, labelSelector: {matchExpressions: [{key: app, operator: In, values: [db]}]}, matchLabelKeys: [revision], mismatchLabelKeys: [tenant]}
budget:
  resources: {requests: {cpu: 500m, memory: 256Mi}, limits: {cpu: "2", memory: 1Gi}}
  resourceClaims: [{name: gpu, resourceClaimName: shared-gpu}, {name: nic, resourceClaimTemplateName: fast-nic}]
  containers:
  - {name: main, image: busybox, resources: {requests: {cpu: 200m}, limits: {cpu: "1", memory: 128Mi}, claims: [{name: gpu, request: first}]}}
  - {name: side, image: busybox, resources: {requests: {cpu: 200m, memory: 64Mi}}}
files:
  serviceAccountName: web
  containers:
  - name: main
    image: busybox
    volumeMounts: [{name: settings, mountPath: /etc/app, subPath: app.conf, readOnly: true}, {name: keys, mountPath: /keys}, {name: scratch, mountPath: /tmp, subPathExpr: $(POD)}]
  volumes:
  - {name: settings, configMap: {name: settings, defaultMode: 420, items: [{key: app.conf, path: app.conf, mode: 256}]}}
  - {name: keys, secret: {secretName: keys, optional: true}}
  - {name: scratch, emptyDir: {medium: Memory, sizeLimit: 64Mi}}
  - name: about
    downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: metadata.labels}}]}
  - name: bundle
    projected:
      sources:
      - serviceAccountToken: {path: token, expirationSeconds: 3600}
      - configMap: {name: ca, items: [{key: ca.crt, path: ca.crt}]}
      - downwardAPI: {items: [{path: cpu, resourceFieldRef: {containerName: main, resource: limits.cpu}}]}
disks:
  containers:
  - name: main
    image: busybox
    volumeMounts: [{name: host, mountPath: /host, readOnly: true, recursiveReadOnly: Enabled}, {name: share, mountPath: /share, mountPropagation: HostToContainer}]
    volumeDevices: [{name: raw, devicePath: /dev/raw}]
  volumes:
  - {name: host, hostPath: {path: /var/log, type: Directory}}
  - {name: share, nfs: {server: nfs.local, path: /export}}
  - {name: raw, persistentVolumeClaim: {claimName: raw}}
  - {name: vault, csi: {driver: secrets.example.com, nodePublishSecretRef: {name: vault}}}
  - name: cache
    ephemeral: {volumeClaimTemplate: {metadata: {labels: {use: cache}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}
