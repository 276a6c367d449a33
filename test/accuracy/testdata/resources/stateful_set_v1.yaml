claims:
  metadata: {name: db}
  spec:
    service_name: db
    replicas: "3"
    persistent_volume_claim_retention_policy: [{when_deleted: Delete, when_scaled: Retain}]
    selector: {match_labels: {app: db}}
    template:
      metadata: {labels: {app: db}}
      spec: {container: [{name: db, image: db, volume_mount: [{name: data, mount_path: /data}]}]}
    volume_claim_template:
      - metadata: {name: data, labels: {app: db}}
        spec: {access_modes: [ReadWriteOnce], storage_class_name: fast, resources: {requests: {storage: 10Gi}}}
partitioned:
  metadata: {name: queue}
  spec:
    service_name: queue
    pod_management_policy: Parallel
    min_ready_seconds: 5
    revision_history_limit: 3
    update_strategy: [{type: RollingUpdate, rolling_update: [{partition: 1}]}]
    selector: {match_expressions: [{key: app, operator: NotIn, values: [db]}]}
    template:
      metadata: {labels: {app: queue}}
      spec: {restart_policy: Always, container: [{name: queue, image: queue}]}
