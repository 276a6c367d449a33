resources:
  metadata: {name: api}
  spec:
    min_replicas: 2
    max_replicas: 8
    scale_target_ref: {api_version: apps/v1, kind: Deployment, name: api}
    metric:
      - {type: Resource, resource: {name: cpu, target: {type: Utilization, average_utilization: 60}}}
      - {type: ContainerResource, container_resource: {container: api, name: memory, target: {type: AverageValue, average_value: 512Mi}}}
    behavior:
      scale_up: [{select_policy: Max, stabilization_window_seconds: 0, policy: [{type: Percent, value: 100, period_seconds: 15}]}]
      scale_down: [{select_policy: Min, stabilization_window_seconds: 300, policy: [{type: Pods, value: 1, period_seconds: 60}]}]
custom:
  metadata: {name: consumer}
  spec:
    max_replicas: 30
    scale_target_ref: {api_version: apps/v1, kind: StatefulSet, name: consumer}
    metric:
      - {type: Pods, pods: {metric: {name: packets}, target: {type: AverageValue, average_value: 1k}}}
      - type: External
        external: {metric: {name: backlog, selector: [{match_labels: {queue: orders}}]}, target: {type: Value, value: "30"}}
      - type: Object
        object:
          described_object: {api_version: networking.k8s.io/v1, kind: Ingress, name: shop}
          metric: {name: requests}
          target: {type: Value, value: 10k}
