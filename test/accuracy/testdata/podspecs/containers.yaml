process:
  container:
    - name: app
      image: registry.example/team/app:1.4
      image_pull_policy: IfNotPresent
      command: [/bin/app]
      args: [--verbose]
      working_dir: /srv
      stdin: true
      tty: true
      termination_message_path: /tmp/last-words
      termination_message_policy: FallbackToLogsOnError
    - {name: helper, image: busybox}
ports:
  container:
    - name: web
      image: nginx
      port:
        - {name: http, container_port: 8080, host_port: 80, host_ip: 127.0.0.1, protocol: TCP}
        - {name: dns, container_port: 53, protocol: UDP}
    - name: exporter
      image: exporter
      port: [{name: metrics, container_port: 9100, host_port: 9100}]
host-network:
  host_network: true
  host_pid: true
  dns_policy: ClusterFirstWithHostNet
  container:
    - name: agent
      image: agent
      port: [{container_port: 9000, host_port: 9000}]
env-values:
  container:
    - name: app
      image: app
      env:
        - {name: MODE, value: fast}
        - {name: TOKEN, value_from: {secret_key_ref: {name: api, key: token, optional: true}}}
        - {name: LEVEL, value_from: {config_map_key_ref: {name: settings, key: log.level}}}
      env_from:
        - {prefix: CFG_, config_map_ref: {name: settings}}
        - {secret_ref: {name: api, optional: false}}
env-downward:
  container:
    - name: app
      image: app
      env:
        - {name: NODE, value_from: {field_ref: {api_version: v1, field_path: spec.nodeName}}}
        - {name: TIER, value_from: {field_ref: {field_path: "metadata.labels['tier']"}}}
        - {name: IP, value_from: {field_ref: {field_path: status.podIP}}}
        - {name: HEAP, value_from: {resource_field_ref: {container_name: app, resource: limits.memory, divisor: 1Mi}}}
        - {name: CPUS, value_from: {resource_field_ref: {resource: requests.cpu, divisor: 1m}}}
resources:
  container:
    - name: app
      image: app
      resources:
        requests: {cpu: 250m, memory: 128Mi, ephemeral-storage: 1Gi}
        limits: {cpu: "2", memory: 256Mi}
devices:
  container:
    - name: trainer
      image: trainer
      resources:
        requests: {example.com/gpu: "1", hugepages-2Mi: 64Mi, memory: 1Gi}
        limits: {example.com/gpu: "1", hugepages-2Mi: 64Mi}
http-probe:
  container:
    - name: web
      image: web
      port: [{name: http, container_port: 8080}]
      liveness_probe:
        initial_delay_seconds: 5
        period_seconds: 20
        timeout_seconds: 3
        success_threshold: 1
        failure_threshold: 4
        http_get:
          {host: localhost, path: /healthz, port: http, scheme: HTTPS, http_header: [{name: X-Probe, value: live}]}
other-probes:
  container:
    - name: db
      image: db
      liveness_probe: {exec: {command: [pg_isready]}}
      readiness_probe: {success_threshold: 2, tcp_socket: [{port: "5432"}]}
      startup_probe: {failure_threshold: 30, grpc: [{port: 9090, service: health}]}
hooks:
  termination_grace_period_seconds: 45
  container:
    - name: web
      image: web
      lifecycle:
        post_start: [{exec: {command: [/bin/warm]}}]
        pre_stop: [{http_get: {path: /drain, port: "8080", scheme: HTTP}}]
    - name: proxy
      image: proxy
      lifecycle: {pre_stop: [{tcp_socket: [{port: admin}]}]}
init:
  init_container:
    - {name: migrate, image: migrate, command: [/bin/migrate], port: [{container_port: 81, host_port: 81}]}
    - name: sidecar
      image: proxy
      restart_policy: Always
      readiness_probe: {http_get: {port: "15021"}}
      lifecycle: {pre_stop: [{exec: {command: [/bin/drain]}}]}
  container: [{name: app, image: app}]
locked-down:
  container:
    - name: app
      image: app
      security_context:
        allow_privilege_escalation: false
        privileged: false
        read_only_root_filesystem: true
        run_as_non_root: true
        run_as_user: "1000"
        run_as_group: "3000"
        capabilities: {add: [NET_BIND_SERVICE], drop: [ALL]}
        seccomp_profile: {type: Localhost, localhost_profile: profiles/audit.json}
privileged:
  container:
    - name: driver
      image: driver
      security_context:
        privileged: true
        allow_privilege_escalation: true
        capabilities: {add: [CAP_SYS_ADMIN]}
        se_linux_options: {level: "s0:c123,c456", type: spc_t}
      volume_mount: [{name: host, mount_path: /host, mount_propagation: Bidirectional}]
  volume: [{name: host, host_path: {path: /var/lib/kubelet, type: Directory}}]
