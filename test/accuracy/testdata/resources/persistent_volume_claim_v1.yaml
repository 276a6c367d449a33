selected:
  metadata: {name: data}
  spec:
    access_modes: [ReadWriteOnce, ReadOnlyMany]
    storage_class_name: fast
    volume_mode: Filesystem
    resources: {requests: {storage: 5Gi}, limits: {storage: 10Gi}}
    selector: {match_labels: {disk: ssd}, match_expressions: [{key: zone, operator: In, values: [east]}]}
named:
  metadata: {name: raw}
  spec: {access_modes: [ReadWriteOncePod], volume_mode: Block, volume_name: raw-disk, resources: {requests: {storage: 1Ti}}}
