rolling:
  metadata: {name: web, namespace: shop, labels: {app.kubernetes.io/name: web}}
  spec:
    replicas: "3"
    min_ready_seconds: 10
    progress_deadline_seconds: 120
    revision_history_limit: 4
    paused: false
    strategy: {type: RollingUpdate, rolling_update: {max_surge: 25%, max_unavailable: "0"}}
    selector: {match_labels: {app: web}}
    template:
      metadata: {labels: {app: web, tier: front}, annotations: {example.com/scrape: "true"}}
      spec: {restart_policy: Always, container: [{name: web, image: web}]}
recreate:
  metadata: {name: worker}
  spec:
    strategy: {type: Recreate}
    selector:
      match_expressions: [{key: app, operator: In, values: [worker, spare]}, {key: canary, operator: DoesNotExist}]
    template:
      metadata: {labels: {app: worker}}
      spec: {container: [{name: worker, image: worker}]}
