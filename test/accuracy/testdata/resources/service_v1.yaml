cluster-ip:
  metadata: {name: web, labels: {app: web}}
  spec:
    type: ClusterIP
    selector: {app: web}
    external_ips: [192.0.2.10]
    internal_traffic_policy: Local
    session_affinity: ClientIP
    session_affinity_config: {client_ip: {timeout_seconds: 600}}
    port:
      - {name: http, port: 80, target_port: web, protocol: TCP, app_protocol: kubernetes.io/h2c}
      - {name: dns, port: 53, target_port: "5353", protocol: UDP}
headless:
  metadata: {name: db}
  spec: {cluster_ip: None, cluster_ips: [None], publish_not_ready_addresses: true, selector: {app: db}}
dual-stack:
  metadata: {name: dual}
  spec: {ip_family_policy: RequireDualStack, ip_families: [IPv4, IPv6], port: [{port: 443}]}
node-port:
  metadata: {name: edge}
  spec: {type: NodePort, external_traffic_policy: Cluster, port: [{port: 80, node_port: 30080}]}
load-balancer:
  metadata: {name: public}
  spec:
    type: LoadBalancer
    external_traffic_policy: Local
    allocate_load_balancer_node_ports: false
    load_balancer_class: example.com/balancer
    load_balancer_ip: 192.0.2.20
    load_balancer_source_ranges: [198.51.100.0/24]
    port: [{port: 443, target_port: "8443"}]
external-name:
  metadata: {name: legacy}
  spec: {type: ExternalName, external_name: db.example.com}
