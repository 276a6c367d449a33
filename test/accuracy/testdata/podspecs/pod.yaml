identity:
  hostname: web-0
  subdomain: web
  node_name: node-1.example.com
  service_account_name: runner
  automount_service_account_token: false
  priority_class_name: high
  runtime_class_name: gvisor
  scheduler_name: default-scheduler
  share_process_namespace: true
  image_pull_secrets: [{name: registry}]
  readiness_gate: [{condition_type: example.com/ready}]
  node_selector: {kubernetes.io/arch: amd64}
dns:
  dns_policy: None
  dns_config:
    nameservers: [192.0.2.1, 192.0.2.2, "2001:db8::53"]
    searches: [svc.cluster.local, example.com]
    option: [{name: ndots, value: "2"}]
  host_aliases: [{ip: 192.0.2.7, hostnames: [db.local, cache]}]
linux-security:
  os: {name: linux}
  security_context:
    run_as_user: "1000"
    run_as_group: "1000"
    run_as_non_root: true
    fs_group: "2000"
    fs_group_change_policy: OnRootMismatch
    supplemental_groups: [4000]
    se_linux_options: {level: "s0:c1", role: object_r, user: system_u}
    seccomp_profile: {type: RuntimeDefault}
    sysctl: [{name: net.core.somaxconn, value: "1024"}, {name: kernel.shm_rmid_forced, value: "1"}]
windows-security:
  security_context:
    windows_options:
      {gmsa_credential_spec: '{"CmsPlugins":[]}', gmsa_credential_spec_name: webapp, run_as_username: 'CORP\web', host_process: false}
tolerations:
  toleration:
    - {key: example.com/dedicated, operator: Equal, value: batch, effect: NoSchedule}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, toleration_seconds: "300"}
    - {operator: Exists}
node-affinity:
  affinity:
    node_affinity:
      required_during_scheduling_ignored_during_execution:
        node_selector_term:
          - match_expressions:
              - {key: topology.kubernetes.io/zone, operator: In, values: [east, west]}
              - {key: cores, operator: Gt, values: ["8"]}
            match_fields: [{key: metadata.name, operator: NotIn, values: [node-1]}]
      preferred_during_scheduling_ignored_during_execution:
        - {weight: 50, preference: {match_expressions: [{key: ssd, operator: Exists}]}}
pod-affinity:
  affinity:
    pod_affinity:
      required_during_scheduling_ignored_during_execution:
        - topology_key: topology.kubernetes.io/zone
          namespaces: [cache]
          label_selector: [{match_expressions: [{key: app, operator: In, values: [redis]}]}]
    pod_anti_affinity:
      preferred_during_scheduling_ignored_during_execution:
        - weight: 100
          pod_affinity_term:
            topology_key: kubernetes.io/hostname
            label_selector: [{match_labels: {app: web}}]
            namespace_selector: [{match_expressions: [{key: quarantined, operator: DoesNotExist}]}]
spread:
  topology_spread_constraint:
    - max_skew: 2
      min_domains: 3
      topology_key: topology.kubernetes.io/zone
      when_unsatisfiable: DoNotSchedule
      node_affinity_policy: Honor
      node_taints_policy: Ignore
      match_label_keys: [pod-template-hash]
      label_selector: [{match_labels: {app: web}}]
    - {topology_key: kubernetes.io/hostname, when_unsatisfiable: ScheduleAnyway}
