# Configs by type and name. They leave defaults unset, or set what the provider drops or changes.
kubernetes_pod_v1:
  zeros:
    metadata: {name: zeros}
    spec:
      termination_grace_period_seconds: 0
      security_context: {fs_group: "0", supplemental_groups: [5, 100, 2000, 31], seccomp_profile: {localhost_profile: lost.json}}
      dns_config: {option: [{name: edns0}]}
      toleration: [{key: a}, {key: b, effect: NoExecute, toleration_seconds: "0"}]
      topology_spread_constraint: [{topology_key: zone, label_selector: [{}], match_label_keys: [a, b, c, d]}]
      container:
        - name: app
          image: app
          args: ["", x, "$${HOME}"]
          env:
            - {name: EMPTY, value: ""}
            - {name: ""}
            - {name: KEY, value_from: {secret_key_ref: {name: s, key: k}}}
            - {name: CPU, value_from: {resource_field_ref: {resource: limits.cpu}}}
            - {name: POD, value_from: {field_ref: {field_path: metadata.name}}}
          resources: {limits: {cpu: "0.5", memory: 1024Mi}}
          security_context: {}
          liveness_probe: {grpc: [{port: 1}, {port: 2}]}
          readiness_probe: {http_get: {port: "80"}}
          lifecycle: {pre_stop: [{exec: {command: [a]}}, {exec: {command: [lost]}}]}
  volumes:
    metadata: {name: volumes}
    spec:
      security_context: {}
      container: [{name: app, image: app, volume_mount: [{name: host, mount_path: /host}]}]
      volume:
        - {name: host, host_path: {path: /data}}
        - {name: scratch, empty_dir: {}}
        - {name: local, local: {path: /lost}}
        - {name: ceph, ceph_fs: {monitors: [lost]}}
        - {name: csi, csi: {driver: example.com}}
        - {name: azure, azure_disk: {caching_mode: None, data_disk_uri: "https://example.com/d", disk_name: d}}
        - {name: file, azure_file: {secret_name: s, share_name: d, secret_namespace: lost}}
        - {name: iscsi, iscsi: {target_portal: 192.0.2.1, iqn: "iqn.2001-04.com.example:disk"}}
        - {name: fc, fc: {lun: 0, target_ww_ns: [a, b, c]}}
        - {name: rbd, rbd: {ceph_monitors: [a, b, c], rbd_image: i, secret_ref: {name: s, namespace: lost}}}
        - name: split
          projected:
            - sources:
                - config_map: [{name: a}, {name: b, items: [{key: k, path: p, mode: "0400"}]}]
                  secret: [{name: s}]
                  downward_api: {items: [{path: name, field_ref: {field_path: metadata.name}}]}
kubernetes_replication_controller_v1:
  plain:
    metadata: {name: plain}
    spec: {selector: {app: a}, template: &template {metadata: {labels: {app: a}}, spec: {container: [{name: app, image: app}]}}}
kubernetes_deployment_v1:
  stopped:
    metadata: {name: stopped}
    spec: {replicas: "0", selector: &selector {match_labels: {app: a}}, template: *template, strategy: {rolling_update: {}}}
kubernetes_daemon_set_v1:
  rolling:
    metadata: {name: rolling}
    spec: {selector: *selector, template: *template, strategy: {rolling_update: {}}}
kubernetes_stateful_set_v1:
  claims:
    metadata: {name: claims, namespace: other}
    spec:
      service_name: ""
      min_ready_seconds: 5
      selector: *selector
      template: *template
      update_strategy: [{rolling_update: [{}]}]
      volume_claim_template:
        - metadata: {name: data}
          spec: {access_modes: [ReadWriteOnce, ReadOnlyMany, ReadWriteMany], storage_class_name: "", resources: {requests: {storage: 1Gi}}}
kubernetes_job_v1:
  indexed:
    metadata: {name: zero-limits}
    spec: {completion_mode: Indexed, completions: 2, template: *template}
  plain:
    metadata: {name: plain}
    spec: {backoff_limit_per_index: 2, backoff_limit: 0, parallelism: 0, ttl_seconds_after_finished: "0", template: *template}
kubernetes_cron_job_v1:
  history:
    metadata: {name: history}
    spec: {schedule: "@daily", starting_deadline_seconds: 0, failed_jobs_history_limit: 0, job_template: {metadata: {}, spec: {template: *template}}}
kubernetes_service_v1:
  balanced:
    metadata: {name: balanced}
    spec:
      type: LoadBalancer
      port: [{port: 80}]
      external_ips: [192.0.2.1, 192.0.2.2, 192.0.2.3, 192.0.2.4]
      load_balancer_source_ranges: [192.0.2.0/24, 198.51.100.0/24, 203.0.113.0/24]
  classless:
    metadata: {name: classless}
    spec: {load_balancer_class: example.com/lost, cluster_ip: 10.0.0.9, port: [{port: 80}]}
kubernetes_endpoints_v1:
  sets:
    metadata: {name: sets}
    subset:
      - {address: [{ip: 192.0.2.1}, {ip: 192.0.2.2, hostname: b}, {ip: 192.0.2.3}], port: [{name: a, port: 1}, {name: b, port: 2}, {name: c, port: 3}]}
      - {not_ready_address: [{ip: 192.0.2.4}, {ip: 192.0.2.5}], port: [{port: 4}]}
      - {address: [{ip: 192.0.2.6}], port: [{port: 5, protocol: UDP}]}
kubernetes_endpoint_slice_v1:
  conditions:
    metadata: {name: conditions}
    address_type: IPv4
    endpoint: [{addresses: [192.0.2.1], condition: {serving: true}, target_ref: {name: a}}, {addresses: [192.0.2.2], condition: {}}]
    port: [{port: "53", protocol: UDP, app_protocol: dns}]
kubernetes_ingress_v1:
  paths:
    metadata: {name: paths}
    spec: {tls: [{}], rule: [{http: {path: [{backend: {service: {name: a, port: {number: 80}}}}]}}]}
kubernetes_ingress_class_v1:
  parameters:
    metadata: {name: parameters}
    spec: {controller: example.com/a, parameters: [{kind: A, name: a}]}
kubernetes_network_policy_v1:
  blanks:
    metadata: {name: blanks}
    spec: {pod_selector: {}, policy_types: [Ingress, Egress], ingress: [{}], egress: [{ports: [{}], to: [{namespace_selector: {}}]}]}
kubernetes_horizontal_pod_autoscaler_v2:
  bare:
    metadata: {name: bare}
    spec: {max_replicas: 2, min_replicas: 0, target_cpu_utilization_percentage: 5, scale_target_ref: &target {api_version: apps/v1, kind: Deployment, name: a}}
  down:
    metadata: {name: down}
    spec:
      max_replicas: 2
      scale_target_ref: *target
      metric: [{type: Resource, resource: {name: cpu, target: {type: Utilization, average_utilization: 50, average_value: "1"}}}]
      behavior: {scale_down: [{select_policy: Min, policy: [{type: Pods, value: 1, period_seconds: 5}]}]}
kubernetes_role_v1:
  sets:
    metadata: {name: sets}
    rule: [{api_groups: ["", apps, batch], resources: [pods, jobs, deployments], verbs: [get, list, watch, get]}]
kubernetes_role_binding_v1:
  subjects:
    metadata: {name: subjects, namespace: other}
    role_ref: {api_group: rbac.authorization.k8s.io, kind: Role, name: a}
    subject: [{kind: User, name: a}, {kind: ServiceAccount, name: a}, {kind: Group, name: a, namespace: ""}]
kubernetes_service_account_v1:
  sets:
    metadata: {name: sets}
    image_pull_secret: [{name: a}, {name: b}, {name: c}, {name: d}]
kubernetes_secret_v1:
  write_only:
    metadata: {name: write-only}
    immutable: false
    data_wo: {a: b}
    data_wo_revision: 1
    binary_data_wo: {lost: bG9zdA==}
kubernetes_storage_class_v1:
  sets:
    metadata: {name: sets}
    storage_provisioner: example.com/a
    mount_options: [ro, soft, noatime]
    allowed_topologies: {match_label_expressions: [{key: zone, values: [a, b, c, d]}]}
  blank:
    metadata: {name: blank}
    storage_provisioner: example.com/a
    allowed_topologies: {}
kubernetes_csi_driver_v1:
  plain: {metadata: {name: plain}, spec: {attach_required: false}}
kubernetes_priority_class_v1:
  zero: {metadata: {name: zero}, value: 0}
kubernetes_resource_quota_v1:
  sets:
    metadata: {name: sets}
    spec:
      hard: {pods: "1"}
      scopes: [NotTerminating, NotBestEffort, PriorityClass]
      scope_selector: {match_expression: [{scope_name: PriorityClass, operator: In, values: [a, b, c, d]}]}
kubernetes_limit_range_v1:
  plain: {metadata: {name: plain}, spec: {limit: [{type: Container, max: {cpu: "1"}}]}}
kubernetes_api_service_v1:
  local: {metadata: {name: v1.local.example.com}, spec: {group: local.example.com, version: v1, group_priority_minimum: 1, version_priority: 1}}
kubernetes_mutating_webhook_configuration_v1:
  plain: &webhooks
    metadata: {name: plain}
    webhook:
      - name: a.example.com
        admission_review_versions: [v1]
        side_effects: None
        client_config: {ca_bundle: plain text, service: {name: a, namespace: a}}
        rule: [{api_groups: [example.com], api_versions: [v1], operations: [CREATE], resources: [a]}]
kubernetes_validating_webhook_configuration_v1:
  plain: *webhooks
kubernetes_certificate_signing_request_v1:
  short:
    metadata: {name: short}
    auto_approve: false
    spec: {signer_name: example.com/a, expiration_seconds: 5, usages: [client auth, digital signature, key encipherment], request: REQUEST}
