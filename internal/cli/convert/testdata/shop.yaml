apiVersion: batch/v1
kind: CronJob
metadata:
  name: backup
  namespace: shop
spec:
  schedule: "0 3 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          containers:
          - name: backup
            image: backup:1
            command: [sh, /scripts/backup.sh]
            resources:
              limits: {memory: 128Mi}
            volumeMounts:
            - {name: scripts, mountPath: /scripts}
          volumes:
          - name: scripts
            configMap: {name: scripts, defaultMode: 0755}
          - name: scratch
            emptyDir: {}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: scripts
  namespace: shop
data:
  backup.sh: |
    set -e
    tar cf "${TARGET}" /data
---
apiVersion: shop.example.com/v1
kind: Order
metadata:
  name: first
  namespace: shop
spec:
  lines: [tea, "${milk}"]
  serial: 4000000000
