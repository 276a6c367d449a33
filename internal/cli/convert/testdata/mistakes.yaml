apiVersion: v1
kind: Secret
metadata: {name: db}
stringData:
  bad key: hunter2
---
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {log-level: info}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: &labels {app: web}}
      template:
        metadata: {labels: *labels}
        spec:
          serviceAccount: defalt
          containers:
            - name: main
              image: web
              env:
                - name: LEVEL
                  valueFrom:
                    configMapKeyRef:
                      name: settings
                      key: loglevel
                - name: PASSWORD
                  valueFrom: {secretKeyRef: {name: db, key: password}}
---
apiVersion: v1
kind: Pod
metadata: {name: debug}
spec:
  containers:
    - name: main
      image: busybox
      securityContext:
        privileged: true
        allowPrivilegeEscalation: false
