# Each patch finds its object through a reference.
kubernetes_config_map_v1:
  patched: {metadata: {name: patched}, data: {a: "1"}}
kubernetes_config_map_v1_data:
  patch: {metadata: {name: "${kubernetes_config_map_v1.patched.metadata[0].name}"}, data: {b: "2"}}
kubernetes_secret_v1:
  patched: {metadata: {name: patched}}
kubernetes_secret_v1_data:
  patch: {metadata: {name: "${kubernetes_secret_v1.patched.metadata[0].name}"}, data: {b: "2"}}
kubernetes_namespace_v1:
  patched: {metadata: {name: patched}}
kubernetes_labels:
  patch: {api_version: v1, kind: Namespace, metadata: {name: "${kubernetes_namespace_v1.patched.metadata[0].name}"}, labels: {team: a}}
kubernetes_deployment_v1:
  patched:
    metadata: {name: patched}
    spec: &spec
      selector: {match_labels: {app: a}}
      template: {metadata: {labels: {app: a}}, spec: {container: [{name: app, image: app, env: [{name: A, value: a}]}]}}
  annotated: {metadata: {name: annotated}, spec: *spec}
kubernetes_env:
  patch:
    api_version: apps/v1
    kind: Deployment
    metadata: {name: "${kubernetes_deployment_v1.patched.metadata[0].name}"}
    container: app
    env: [{name: B, value: b}]
kubernetes_annotations:
  patch:
    api_version: apps/v1
    kind: Deployment
    metadata: {name: "${kubernetes_deployment_v1.annotated.metadata[0].name}"}
    annotations: {a: "1"}
    template_annotations: {b: "2"}
