apiVersion: v1
kind: Namespace
metadata:
  name: blog
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: blog
  namespace: blog
spec:
  replicas: 2
  selector:
    matchLabels: {app: blog}
  template:
    metadata:
      labels: {app: blog}
    spec:
      containers:
        - name: blog
          image: nginx:1.27
          args: [sh, -c, "echo ${HOSTNAME}"]
          ports: [{name: http, containerPort: 8080}]
          resources:
            limits: {memory: 128Mi}
          readinessProbe:
            httpGet: {path: /, port: http}
          volumeMounts: [{name: cache, mountPath: /cache}]
      volumes: [{name: cache, emptyDir: {}}]
---
apiVersion: v1
kind: Service
metadata:
  name: blog
  namespace: blog
spec:
  selector: {app: blog}
  ports: [{port: 80, targetPort: http}]
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  name: editor
  namespace: blog
spec:
  leaseDurationSeconds: 30
