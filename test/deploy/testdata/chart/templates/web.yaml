apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata:
      labels: {app: web}
      annotations: {checksum: {{ .Values.token | default "" | sha256sum }}}
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: web
          image: local.test/busybox:user
          command: [sh, -c, {{ .Values.server | quote }}]
          env: [{name: TAG, value: {{ .Values.tag | quote }}}]
          readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 1}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: facts}
data:
  revision: "{{ .Release.Revision }} {{ .Release.IsUpgrade }}"
  hasPolicies: "{{ .Capabilities.APIVersions.Has "networking.k8s.io/v1/NetworkPolicy" }} {{ .Capabilities.APIVersions.Has "policy/v1beta1" }}"
---
apiVersion: shop.example.com/v1
kind: Order
metadata: {name: first}
spec: {count: 1}
{{- if .Values.claim }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: files
  {{- if .Values.keep }}
  annotations: {helm.sh/resource-policy: keep}
  {{- end }}
spec: {storageClassName: {{ .Values.class | default .Release.Namespace }}, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
{{- end }}
