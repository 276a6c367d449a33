# Pod specs with what those in test/accuracy/testdata lack, or have only together with another field.
containers:
  container:
    - name: app
      image: "app:1"
      image_pull_policy: Always
      security_context: {privileged: true}
      liveness_probe: {tcp_socket: [{port: "80"}]}
      startup_probe: {tcp_socket: [{port: "80"}]}
      lifecycle:
        post_start: &hook [{http_get: {path: /hook, port: "80", http_header: [{name: X-Hook, value: one}]}}]
        pre_stop: *hook
devices:
  container: [{name: app, image: app, volume_device: [{name: disk1, device_path: /dev/xvda}]}]
  volume:
    - {name: disk1, persistent_volume_claim: {claim_name: first}}
    - {name: disk2, persistent_volume_claim: {claim_name: second}}
plain:
  os: {name: windows}
  topology_spread_constraint: [{topology_key: zone, label_selector: [{match_labels: {app: web}}]}]
  volume: [{name: flocker, flocker: {dataset_uuid: 0a1b2c3}}]
