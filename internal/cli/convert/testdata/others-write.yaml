# What others write into these objects must cause no drift.
apiVersion: apps/v1
kind: Deployment
metadata: {name: bare}
spec:
  selector: {matchLabels: {app: bare}}
  template:
    metadata: {labels: {app: bare}}
    spec:
      containers: [{name: c, image: "busybox:1.36"}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: annotated}
spec:
  selector: {matchLabels: {app: annotated}}
  template:
    metadata: {labels: {app: annotated}, annotations: {team: a}}
    spec:
      containers: [{name: c, image: "busybox:1.36"}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: stateful}
spec:
  serviceName: stateful
  selector: {matchLabels: {app: stateful}}
  template:
    metadata: {labels: {app: stateful}}
    spec:
      containers: [{name: c, image: "busybox:1.36"}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: untyped}
spec:
  selector: {matchLabels: {app: untyped}}
  template:
    metadata: {labels: {app: untyped}}
    spec:
      containers: [{name: c, image: "busybox:1.36", lifecycle: {preStop: {sleep: {seconds: 1}}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: untyped-annotated}
spec:
  selector: {matchLabels: {app: untyped-annotated}}
  template:
    metadata: {labels: {app: untyped-annotated}, annotations: {team: a}}
    spec:
      containers: [{name: c, image: "busybox:1.36", lifecycle: {preStop: {sleep: {seconds: 1}}}}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: typed
webhooks:
  - {name: a.example.com, sideEffects: None, admissionReviewVersions: [v1], timeoutSeconds: 5, clientConfig: {service: {name: hook, namespace: default}}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: placeholder
  annotations: {cert-manager.io/inject-ca-from: default/serving}
webhooks:
  - {name: a.example.com, sideEffects: None, admissionReviewVersions: [v1], timeoutSeconds: 5, clientConfig: {url: "https://hook.invalid", caBundle: Cg==}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: untyped
webhooks:
  - name: a.example.com
    sideEffects: None
    admissionReviewVersions: [v1]
    timeoutSeconds: 5
    clientConfig: {service: {name: hook, namespace: default}}
    matchConditions: [{name: all, expression: "true"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: untyped-placeholder
  annotations: {cert-manager.io/inject-ca-from: default/serving}
webhooks:
  - name: a.example.com
    sideEffects: None
    admissionReviewVersions: [v1]
    timeoutSeconds: 5
    clientConfig: {service: {name: hook, namespace: default}, caBundle: Cg==}
    matchConditions: [{name: all, expression: "true"}]
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: bundle
  annotations: {service.beta.openshift.io/inject-cabundle: "true"}
---
apiVersion: v1
kind: Secret
metadata: {name: filled-later}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.metrics.example.com}
spec: {group: metrics.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 100, service: {name: absent, namespace: default}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gauges.example.com
  annotations: {cert-manager.io/inject-ca-from: default/serving}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Gauge, plural: gauges}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig: {service: {name: hook, namespace: default}, caBundle: Cg==}
