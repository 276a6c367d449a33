# Labels and annotations that Kubernetes documents, each with a valid value and the kinds that it is for.
labels:
- {kinds: [Namespace], key: pod-security.kubernetes.io/warn, value: restricted}
- {kinds: [Namespace], key: pod-security.kubernetes.io/audit-version, value: latest}
- {kinds: [Namespace], key: kubernetes.io/metadata.name, value: web}
- {kinds: [Job], key: batch.kubernetes.io/job-name, value: web}
- {kinds: [Job], key: controller-uid, value: 6f1c2a}
- {kinds: [EndpointSlice], key: kubernetes.io/service-name, value: db}
- {kinds: [ClusterRole], key: rbac.authorization.k8s.io/aggregate-to-view, value: "true"}
- {kinds: [Deployment, Service, Pod], key: app.kubernetes.io/version, value: 1.2.3}
annotations:
- {kinds: &pods [Pod, Deployment, StatefulSet, DaemonSet, Job, CronJob], key: container.apparmor.security.beta.kubernetes.io/main, value: runtime/default}
- {kinds: *pods, key: seccomp.security.alpha.kubernetes.io/pod, value: localhost/web.json}
- {kinds: *pods, key: container.seccomp.security.alpha.kubernetes.io/main, value: unconfined}
- {kinds: *pods, key: controller.kubernetes.io/pod-deletion-cost, value: "10"}
- {kinds: *pods, key: kubernetes.io/config.mirror, value: 6f1c2a}
- {kinds: *pods, key: scheduler.alpha.kubernetes.io/tolerations, value: "[]"}
- {kinds: *pods, key: kubectl.kubernetes.io/default-container, value: main}
- {kinds: [DaemonSet], key: deprecated.daemonset.template.generation, value: "2"}
- {kinds: [Deployment], key: deployment.kubernetes.io/revision, value: "2"}
- {kinds: [Service], key: service.beta.kubernetes.io/load-balancer-source-ranges, value: "10.0.0.0/8, 192.0.2.0/24"}
- {kinds: [Service], key: service.kubernetes.io/topology-mode, value: Auto}
- {kinds: [Service], key: service.kubernetes.io/topology-aware-hints, value: auto}
- {kinds: [Ingress], key: kubernetes.io/ingress.class, value: nginx}
- {kinds: [IngressClass], key: ingressclass.kubernetes.io/is-default-class, value: "true"}
- {kinds: [StorageClass], key: storageclass.kubernetes.io/is-default-class, value: "true"}
- {kinds: [PersistentVolumeClaim], key: volume.beta.kubernetes.io/storage-class, value: fast}
- {kinds: [Secret], key: kubernetes.io/service-account.name, value: web}
- {kinds: [ServiceAccount], key: kubernetes.io/enforce-mountable-secrets, value: "true"}
