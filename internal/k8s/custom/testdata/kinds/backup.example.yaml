apiVersion: vault.example.com/v1
kind: Backup
metadata: {name: orders, labels: {team: shop}}
spec:
  schedule: 30 2 * * *
  source: {host: db.example.com, port: 5432}
---
apiVersion: vault.example.com/v1
kind: Backup
metadata: {name: files, annotations: {example.com/owner: ops}, finalizers: [example.com/upload]}
spec:
  schedule: 0 * * * 1
  mode: Incremental
  keep: 30
  level: 9
  blockSize: 512
  sample: 0.25
  suspended: true
  notBefore: "2026-03-01T00:00:00Z"
  timeout: 90s
  salt: c2FsdA==
  note: weekly
  size: 20Gi
  source: {address: 192.0.2.4, port: sql, user: reader}
  retry: {times: 5}
