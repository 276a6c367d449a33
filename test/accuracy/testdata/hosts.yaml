# The plainest workload of each kind. A pod spec from podspecs/ is laid over the one that it holds.
kubernetes_pod_v1:
  metadata: {name: pod}
  spec: &pod {container: [{name: app, image: app}]}
kubernetes_deployment_v1: &replicated
  metadata: {name: web}
  spec:
    selector: {match_labels: {app: web}}
    template: &template {metadata: {labels: {app: web}}, spec: *pod}
kubernetes_daemon_set_v1: *replicated
kubernetes_stateful_set_v1:
  metadata: {name: db}
  spec: {service_name: db, selector: {match_labels: {app: web}}, template: *template}
kubernetes_job_v1:
  metadata: {name: once}
  spec: {template: *template}
kubernetes_cron_job_v1:
  metadata: {name: nightly}
  spec:
    schedule: 0 3 * * *
    job_template: {metadata: {}, spec: {template: *template}}
