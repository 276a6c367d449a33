indexed:
  metadata: {name: render}
  spec:
    completion_mode: Indexed
    completions: 10
    parallelism: 3
    backoff_limit: 20
    backoff_limit_per_index: 2
    max_failed_indexes: 5
    active_deadline_seconds: 3600
    ttl_seconds_after_finished: "60"
    template:
      metadata: {annotations: {example.com/cost: low}}
      spec: {restart_policy: Never, container: [{name: render, image: render}]}
failure-policy:
  metadata: {name: import}
  spec:
    pod_failure_policy:
      rule:
        - {action: FailJob, on_exit_codes: {container_name: import, operator: In, values: [2, 42]}}
        - {action: Ignore, on_pod_condition: [{type: DisruptionTarget, status: "True"}]}
    template:
      metadata: {}
      spec: {restart_policy: Never, container: [{name: import, image: import}]}
own-selector:
  metadata: {name: adopt}
  spec:
    manual_selector: true
    selector: {match_labels: {run: adopt}}
    template:
      metadata: {labels: {run: adopt}}
      spec: {restart_policy: OnFailure, container: [{name: adopt, image: adopt}]}
