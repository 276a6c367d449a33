{{- range $event := list "pre-install" "post-install" "pre-upgrade" "post-upgrade" "pre-rollback" "post-rollback" "pre-delete" "post-delete" "test" }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $event }}
  annotations: {helm.sh/hook: {{ $event }}}
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: local.test/busybox:user
          command: [sh, -c, {{ ternary $.Values.migration "true" (hasPrefix "pre-" $event) | quote }}, {{ $.Values.tag | quote }}]
{{- end }}
