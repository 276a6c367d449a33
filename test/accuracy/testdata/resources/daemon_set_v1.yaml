rolling:
  metadata: {name: agent}
  spec:
    min_ready_seconds: 5
    revision_history_limit: 3
    strategy: {type: RollingUpdate, rolling_update: {max_surge: "0", max_unavailable: 10%}}
    selector: {match_labels: {app: agent}}
    template:
      metadata: {labels: {app: agent}}
      spec: {container: [{name: agent, image: agent}]}
on-delete:
  metadata: {name: logs}
  spec:
    strategy: {type: OnDelete}
    selector: {match_expressions: [{key: app, operator: Exists}]}
    template:
      metadata: {labels: {app: logs}}
      spec: {restart_policy: Always, container: [{name: logs, image: logs}]}
