local:
  metadata: {name: local, labels: {disk: ssd}}
  spec:
    - access_modes: [ReadWriteOnce]
      capacity: {storage: 100Gi}
      storage_class_name: local
      volume_mode: Block
      persistent_volume_reclaim_policy: Retain
      persistent_volume_source: {local: {path: /mnt/disks/ssd1}}
      node_affinity:
        required: {node_selector_term: [{match_expressions: [{key: kubernetes.io/hostname, operator: In, values: [node-1]}]}]}
csi:
  metadata: {name: csi}
  spec:
    - access_modes: [ReadWriteOncePod]
      capacity: {storage: 8Gi}
      persistent_volume_reclaim_policy: Delete
      claim_ref: {name: reserved, namespace: shop}
      persistent_volume_source:
        csi:
          driver: disk.csi.example.com
          volume_handle: vol-0a1b2c
          volume_attributes: {tier: gold}
          controller_expand_secret_ref: {name: expand, namespace: storage}
          node_publish_secret_ref: {name: publish, namespace: storage}
nfs:
  metadata: {name: nfs}
  spec:
    - access_modes: [ReadWriteMany, ReadOnlyMany]
      capacity: {storage: 1Ti}
      mount_options: [hard]
      persistent_volume_source: {nfs: {server: nfs.example.com, path: /exports}}
host-path:
  metadata: {name: host}
  spec:
    - access_modes: [ReadWriteOnce]
      capacity: {storage: 1Gi}
      persistent_volume_reclaim_policy: Recycle
      persistent_volume_source: {host_path: {path: /tmp/data, type: DirectoryOrCreate}}
ceph:
  metadata: {name: ceph}
  spec:
    - access_modes: [ReadWriteMany]
      capacity: {storage: 1Gi}
      persistent_volume_source: {ceph_fs: {monitors: ["192.0.2.6:6789"], path: /shared, secret_ref: {name: ceph, namespace: storage}}}
iscsi:
  metadata: {name: iscsi}
  spec:
    - access_modes: [ReadWriteOnce]
      capacity: {storage: 1Gi}
      persistent_volume_source: {iscsi: {target_portal: "192.0.2.5:3260", iqn: "iqn.2001-04.com.example:disk1", lun: 3}}
