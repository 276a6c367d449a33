apiVersion: v1
kind: ConfigMap
metadata: {name: spooler}
data: {greeting: "hello ${USER}"}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: spooler}
spec:
  selector: {matchLabels: {app: spooler}}
  template:
    metadata: {labels: {app: spooler}}
    spec:
      containers:
        - name: spooler
          image: example.com/spooler:1
          envFrom: [{configMapRef: {name: spooler}}, {configMapRef: {name: spoolr}}]
---
apiVersion: office.example.com/v1
kind: Printer
metadata: {name: basement}
spec: {port: ipp, mode: Gray}
