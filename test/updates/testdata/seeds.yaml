# Valid configs for the types and fields that those in test/accuracy/testdata lack. "unique-name" stands for a fresh name.
# No webhook here matches a kind that exists, and no Service that is named here exists, so the API server calls nothing.
kubernetes_api_service_v1:
  - metadata: {name: v1.unique-name.example.com}
    spec: &api {group: unique-name.example.com, version: v1, group_priority_minimum: 100, version_priority: 10}
  - metadata: {name: v1.unique-name.example.com}
    spec: {<<: *api, service: {name: absent, namespace: absent, port: 8443}}
kubernetes_certificate_signing_request_v1:
  - metadata: {name: request}
    auto_approve: false
    spec:
      signer_name: example.com/robots
      usages: [client auth]
      expiration_seconds: 3600
      request: |
        -----BEGIN CERTIFICATE REQUEST-----
        MIGPMEMCAQAwEDEOMAwGA1UEAwwFcm9ib3QwKjAFBgMrZXADIQCOLhSRrexq54TS
        08GPRRua7sXtK+EI2ZqCagDhXPPcD6AAMAUGAytlcANBAAGYwHSqyoeptW2wNkCn
        NRXsPjeRByv0skAMjXIv75gBp56anl483Tlw97Z+YkaHLxcUNFlHIfABbucCQ4bN
        dQY=
        -----END CERTIFICATE REQUEST-----
kubernetes_config_map_v1:
  - {metadata: {name: plain}, data: {mode: fast}, binary_data: {logo.png: aGVsbG8=}}
  - {metadata: {name: other}, binary_data: {logo.png: Ynll}}
kubernetes_csi_driver_v1:
  - {metadata: {name: driver}, spec: {attach_required: true, pod_info_on_mount: true, volume_lifecycle_modes: [Ephemeral]}}
kubernetes_daemon_set_v1: &selective
  - metadata: {name: selective}
    spec: &selecting
      selector: {match_labels: {app: web, tier: front}, match_expressions: [{key: canary, operator: NotIn, values: ["1"]}]}
      template: {metadata: {labels: {app: web, tier: front}}, spec: {container: [{name: app, image: app}]}}
kubernetes_deployment_v1: *selective
kubernetes_stateful_set_v1:
  - {metadata: {name: selective}, spec: {<<: *selecting, service_name: db, update_strategy: [{type: OnDelete}]}}
kubernetes_job_v1:
  - {metadata: {name: selective}, spec: {<<: *selecting, manual_selector: true}}
kubernetes_endpoint_slice_v1:
  - metadata: {name: slice}
    address_type: IPv4
    endpoint:
      - addresses: [192.0.2.1]
        hostname: web-1
        node_name: node-1
        zone: east
        condition: {ready: true}
        target_ref: {name: web-1, namespace: shop}
    port: [{name: http, port: "80", app_protocol: http}]
kubernetes_endpoints_v1:
  - metadata: {name: endpoints}
    subset:
      - address: [{ip: 192.0.2.1, hostname: web-1, node_name: node-1}]
        not_ready_address: [{ip: 192.0.2.11, hostname: web-2, node_name: node-2}]
        port: [{name: dns, port: 53, protocol: UDP}]
kubernetes_horizontal_pod_autoscaler_v2:
  - metadata: {name: api}
    spec:
      max_replicas: 8
      scale_target_ref: {api_version: apps/v1, kind: Deployment, name: api}
      metric: [{type: Resource, resource: {name: memory, target: {type: AverageValue, average_value: 512Mi}}}]
kubernetes_ingress_class_v1:
  - metadata: {name: class}
    spec: {controller: example.com/ingress, parameters: [{api_group: example.com, kind: Settings, name: main}]}
  - metadata: {name: class}
    spec: {controller: example.com/ingress, parameters: [{kind: Settings, name: main, scope: Namespace, namespace: shop}]}
kubernetes_limit_range_v1:
  - metadata: {name: limits}
    spec:
      limit:
        - {type: Container, default: {cpu: "2"}, default_request: {cpu: 500m}, max: {cpu: "4"}, min: {cpu: 100m}, max_limit_request_ratio: {cpu: "10"}}
  - {metadata: {name: limits}, spec: {limit: [{type: Pod, max: {memory: 4Gi}}]}}
kubernetes_mutating_webhook_configuration_v1: &webhooks
  - metadata: {name: hooks}
    webhook:
      - &webhook
        name: hook1.example.com
        admission_review_versions: [v1]
        side_effects: None
        timeout_seconds: 5
        client_config: {service: {name: absent, namespace: absent, path: /review, port: 8443}}
        rule: [&rule {api_groups: [absent.example.com], api_versions: [v1], operations: [CREATE], resources: [widgets]}]
  - metadata: {name: hooks}
    webhook: [{<<: *webhook, admission_review_versions: [v1, v1beta1], client_config: {url: "https://absent.invalid/review"}}]
kubernetes_validating_webhook_configuration_v1: *webhooks
kubernetes_namespace_v1:
  - {metadata: {name: space}}
kubernetes_network_policy_v1:
  - metadata: {name: peers}
    spec:
      policy_types: [Ingress, Egress]
      pod_selector: {}
      ingress: [{from: &peers [{namespace_selector: &tiers {match_expressions: [{key: tier, operator: In, values: [front]}]}}, {pod_selector: *tiers}]}]
      egress: [{to: *peers}]
kubernetes_persistent_volume_claim_v1:
  - {metadata: {name: data}, spec: {access_modes: [ReadWriteOnce], resources: {requests: {storage: 5Gi}}}}
kubernetes_persistent_volume_v1:
  - metadata: {name: placed}
    spec:
      - access_modes: [ReadWriteOnce]
        capacity: {storage: 1Gi}
        persistent_volume_source: {nfs: {server: nfs.example.com, path: /exports}}
        node_affinity:
          required:
            node_selector_term:
              - match_expressions: [{key: zone, operator: In, values: [east]}]
                match_fields: [{key: metadata.name, operator: In, values: [node-1]}]
kubernetes_priority_class_v1:
  - {metadata: {name: priority}, value: 100}
kubernetes_replication_controller_v1:
  - metadata: {name: web}
    spec:
      replicas: 0 # The provider waits for the replicas, whatever it is told.
      selector: {owner: unique-name}
      template: {metadata: {labels: {owner: unique-name}}, spec: {container: [{name: app, image: app}]}}
  - metadata: {name: web}
    spec:
      replicas: 0
      selector: &owned {app: web, owner: unique-name}
      template: {metadata: {labels: *owned}, spec: {container: [{name: app, image: app}]}}
kubernetes_resource_quota_v1:
  - {metadata: {name: quota}, spec: {hard: {pods: "4"}, scopes: [BestEffort]}}
  - metadata: {name: quota}
    spec: {hard: {pods: "4"}, scope_selector: {match_expression: [{scope_name: PriorityClass, operator: In, values: [high]}]}}
  - metadata: {name: quota}
    spec: {hard: {pods: "4"}, scope_selector: {match_expression: [{scope_name: Terminating, operator: Exists}]}}
kubernetes_runtime_class_v1:
  - {metadata: {name: runtime}, handler: runc}
kubernetes_secret_v1:
  - {metadata: {name: plain}, data: {token: not-a-secret}}
  - {metadata: {name: hidden}, data_wo: {token: not-a-secret}, data_wo_revision: 1}
  - {metadata: {name: hidden}, binary_data_wo: {key: aGVsbG8=}, binary_data_wo_revision: 1}
kubernetes_service_account_v1:
  - {metadata: {name: account}, image_pull_secret: [{name: registry}], secret: [{name: token}]}
kubernetes_service_v1:
  - {metadata: {name: plain}, spec: {selector: {app: web}, port: [{name: http, port: 80, target_port: "8080"}]}}
  - {metadata: {name: fixed}, spec: {cluster_ip: 10.0.0.20, port: [{port: 80}]}}
  - {metadata: {name: fixed}, spec: {cluster_ips: [10.0.0.20], port: [{port: 80}]}}
  - metadata: {name: public}
    spec: {type: LoadBalancer, external_traffic_policy: Local, health_check_node_port: 30070, port: [{name: http, port: 80, node_port: 30060}]}
kubernetes_storage_class_v1:
  - metadata: {name: class}
    storage_provisioner: example.com/disks
    allowed_topologies: {match_label_expressions: [{key: zone, values: [east]}]}
kubernetes_validating_admission_policy_v1:
  - metadata: {name: policy}
    spec:
      failure_policy: Fail
      audit_annotations: [{key: size, value_expression: "'size 1'"}]
      match_conditions: [{name: large, expression: 2 > 1}]
      param_kind: {api_version: v1, kind: ConfigMap}
      validations: [{expression: 2 > 1, message: too small, message_expression: "'below 1'"}]
      variables: [{name: least, expression: "1"}]
      match_constraints:
        resource_rules: [{<<: *rule, scope: Namespaced}]
        exclude_resource_rules: [{<<: *rule, operations: [UPDATE], scope: Cluster}]
        namespace_selector: &selector {match_labels: {team: shop}, match_expressions: [{key: tier, operator: In, values: [front]}]}
        object_selector: {label_selector: *selector}

# These make no object of their own, and are only planned.
kubernetes_annotations:
  - {api_version: apps/v1, kind: Deployment, metadata: {name: web}, annotations: {a: "1"}, template_annotations: {b: "2"}}
kubernetes_config_map_v1_data:
  - {metadata: {name: settings}, data: {a: "1"}}
kubernetes_default_service_account_v1:
  - {metadata: {namespace: shop}}
kubernetes_env:
  - {api_version: apps/v1, kind: Deployment, metadata: {name: web}, container: app, env: [{name: A, value: a}]}
kubernetes_labels:
  - {api_version: v1, kind: ConfigMap, metadata: {name: settings}, labels: {a: "1"}}
kubernetes_node_taint:
  - {metadata: {name: node}, taint: [{key: a, value: "1", effect: NoSchedule}]}
kubernetes_secret_v1_data:
  - {metadata: {name: api}, data: {a: "1"}}
kubernetes_token_request_v1:
  - {metadata: {name: robot}, spec: {audiences: [shop], expiration_seconds: 600, bound_object_ref: {api_version: v1, kind: Pod, name: web}}}
