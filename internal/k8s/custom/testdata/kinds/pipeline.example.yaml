apiVersion: build.example.com/v1
kind: Pipeline
metadata: {name: release}
spec:
  workers: 2
  values: {debug: false, tags: [a, b], limits: {cpu: 2}}
  anything: text
  matrix: [[linux, amd64], [linux, arm64]]
  stages:
    build: {image: "builder:1"}
    test: {image: "tester:1", cached: false, after: [build], exitCodes: [0, 2]}
---
apiVersion: build.example.com/v1
kind: Pipeline
metadata: {name: nightly}
spec:
  template:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: result, labels: {stage: last}}
    data: {state: new}
