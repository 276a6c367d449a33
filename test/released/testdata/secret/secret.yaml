apiVersion: v1
kind: Secret
metadata:
  name: kept
  namespace: default
  finalizers: [example.com/keep]
data:
  password: aHVudGVyMg==
