nightly:
  metadata: {name: report, labels: {app: report}}
  spec:
    schedule: "*/15 2-4 1 JAN MON-FRI"
    timezone: Europe/Berlin
    concurrency_policy: Forbid
    starting_deadline_seconds: 120
    successful_jobs_history_limit: 2
    failed_jobs_history_limit: 5
    suspend: true
    job_template:
      metadata: {labels: {app: report}, annotations: {example.com/team: data}}
      spec:
        backoff_limit: 2
        active_deadline_seconds: 900
        ttl_seconds_after_finished: "3600"
        template:
          metadata: {labels: {app: report}}
          spec: {restart_policy: OnFailure, container: [{name: report, image: report}]}
sharded:
  metadata: {name: shards}
  spec:
    schedule: "@hourly"
    job_template:
      metadata: {}
      spec:
        completion_mode: Indexed
        completions: 4
        parallelism: 2
        template:
          metadata: {}
          spec: {restart_policy: Never, container: [{name: shard, image: shard}]}
