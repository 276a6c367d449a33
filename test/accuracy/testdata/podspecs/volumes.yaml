mounts:
  container:
    - name: app
      image: app
      volume_mount:
        - {name: scratch, mount_path: /tmp, sub_path: app/tmp, mount_propagation: HostToContainer}
        - {name: data, mount_path: /data, sub_path_expr: $(POD_NAME), read_only: true}
      volume_device: [{name: disk, device_path: /dev/xvda}]
  volume:
    - {name: scratch, empty_dir: {medium: Memory, size_limit: 64Mi}}
    - {name: data, persistent_volume_claim: {claim_name: data, read_only: true}}
    - {name: disk, persistent_volume_claim: {claim_name: raw}}
files:
  volume:
    - name: settings
      config_map: {name: settings, default_mode: "0644", optional: true, items: [{key: app.ini, path: conf/app.ini, mode: "0400"}]}
    - name: tls
      secret: {secret_name: tls, default_mode: "0440", items: [{key: tls.crt, path: cert.pem, mode: "0444"}]}
downward:
  volume:
    - name: about
      downward_api:
        default_mode: "0444"
        items:
          - {path: labels, mode: "0644", field_ref: {api_version: v1, field_path: metadata.labels}}
          - {path: owner, field_ref: {field_path: "metadata.annotations['example.com/owner']"}}
projected:
  service_account_name: runner
  volume:
    - name: bundle
      projected:
        - default_mode: "0440"
          sources:
            - service_account_token: {audience: vault, expiration_seconds: 3600, path: token}
            - config_map: [{name: root-ca, items: [{key: ca.crt, path: ca.crt}]}]
            - secret: [{name: login, items: [{key: user, path: auth/user, mode: "0400"}]}]
            - downward_api: {items: [{path: namespace, field_ref: {field_path: metadata.namespace}}]}
projected-resources:
  volume:
    - name: limits
      projected:
        - sources:
            - downward_api: {items: [{path: cpu, resource_field_ref: {container_name: app, resource: limits.cpu, divisor: 1m}}]}
ephemeral:
  volume:
    - name: cache
      ephemeral:
        volume_claim_template:
          metadata: {labels: {type: cache}, annotations: {example.com/backup: never}}
          spec:
            access_modes: [ReadWriteOnce]
            storage_class_name: fast
            volume_mode: Filesystem
            resources: {requests: {storage: 1Gi}}
            selector: {match_labels: {disk: nvme}}
drivers:
  volume:
    - name: vault
      csi: {driver: secrets-store.csi.k8s.io, fs_type: ext4, volume_attributes: {class: vault}, node_publish_secret_ref: {name: vault}}
    - {name: flex, flex_volume: {driver: example/lvm, options: {size: 1g}, secret_ref: {name: lvm}}}
    - {name: source, git_repo: {repository: "https://git.example/app.git", directory: src, revision: main}}
    - {name: logs, host_path: {path: /var/log, type: DirectoryOrCreate}}
network-disks:
  volume:
    - {name: nfs, nfs: {server: nfs.example.com, path: /exports}}
    - {name: iscsi, iscsi: {target_portal: "192.0.2.5:3260", iqn: "iqn.2001-04.com.example:disk1", lun: 1}}
    - {name: fc, fc: {target_ww_ns: [500a0982991b8dc5], lun: 2}}
    - {name: gluster, glusterfs: {endpoints_name: gluster, path: shared}}
    - {name: rbd, rbd: {ceph_monitors: ["192.0.2.6:6789"], rbd_image: image, rbd_pool: kube}}
    - {name: quobyte, quobyte: {registry: "registry.example:7861", volume: shared}}
    - {name: flocker, flocker: {dataset_name: shared}}
cloud-disks:
  volume:
    - {name: aws, aws_elastic_block_store: {volume_id: vol-0a1b2c, partition: 1}}
    - {name: gce, gce_persistent_disk: {pd_name: disk, partition: 2}}
    - {name: azure, azure_disk: {caching_mode: ReadOnly, kind: Shared, disk_name: disk, data_disk_uri: "https://store.example/vhds/disk.vhd"}}
    - {name: share, azure_file: {secret_name: azure, share_name: share}}
    - {name: cinder, cinder: {volume_id: 0a1b2c}}
    - {name: photon, photon_persistent_disk: {pd_id: 0a1b2c}}
    - {name: vsphere, vsphere_volume: {volume_path: "[store] volumes/disk"}}
