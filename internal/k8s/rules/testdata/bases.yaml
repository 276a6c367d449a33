# Valid configs that the cases patch. "places" names blocks inside them. A case's object gets
# a name of its own, unless the case sets one. "api" is where the cluster lists such objects.
- type: kubernetes_deployment_v1
  api: /apis/apps/v1/namespaces/default/deployments
  places: {deployment: "", deployment-spec: spec, pod: spec.template.spec, container: spec.template.spec.container.0}
  config:
    wait_for_rollout: false
    spec:
      replicas: "0"
      selector: {match_labels: {app: web}}
      template: &template
        metadata: {labels: {app: web}}
        spec: &pod
          container: [{name: main, image: busybox}]
          volume: [{name: data, empty_dir: {}}]
- type: kubernetes_deployment_v1
  api: /apis/apps/v1/namespaces/default/deployments
  places: {volume: spec.template.spec.volume.0}
  config:
    wait_for_rollout: false
    spec:
      replicas: "0"
      selector: {match_labels: {app: web}}
      template: {metadata: {labels: {app: web}}, spec: {container: [{name: main, image: busybox}], volume: [{name: data}]}}
- type: kubernetes_pod_v1
  api: /api/v1/namespaces/default/pods
  places: {lone-pod: ""}
  config: {target_state: [Pending], spec: *pod}
- type: kubernetes_daemon_set_v1
  places: {daemon-set: spec}
  config: {wait_for_rollout: false, spec: {selector: {match_labels: {app: web}}, template: *template}}
- type: kubernetes_stateful_set_v1
  api: /apis/apps/v1/namespaces/default/statefulsets
  places: {stateful-set: "", stateful-spec: spec}
  config:
    wait_for_rollout: false
    spec: {replicas: "0", revision_history_limit: 10, service_name: web, selector: {match_labels: {app: web}}, template: *template}
- type: kubernetes_replication_controller_v1
  api: /api/v1/namespaces/default/replicationcontrollers
  places: {replication-controller: spec}
  config:
    spec:
      replicas: 0
      selector: {app: old}
      template: {metadata: {labels: {app: old}}, spec: {termination_grace_period_seconds: 30, container: [{name: main, image: busybox}]}}
- type: kubernetes_job_v1
  api: /apis/batch/v1/namespaces/default/jobs
  places: {job: "", job-spec: spec}
  config: {wait_for_completion: false, spec: &job {template: {metadata: {}, spec: *pod}}}
- type: kubernetes_cron_job_v1
  api: /apis/batch/v1/namespaces/default/cronjobs
  places: {cron-job: "", cron-spec: spec}
  config: &cron {spec: {schedule: "0 0 1 1 *", job_template: {metadata: {}, spec: *job}}}
- type: kubernetes_service_v1
  api: /api/v1/namespaces/default/services
  places: {service: "", service-spec: spec}
  config: {wait_for_load_balancer: false, spec: {port: [{port: 80}]}}
- type: kubernetes_endpoints_v1
  places: {endpoints: subset.0}
  config: {subset: [{address: [{ip: 10.1.0.1}], port: [{port: 80}]}]}
- type: kubernetes_endpoint_slice_v1
  api: /apis/discovery.k8s.io/v1/namespaces/default/endpointslices
  places: {endpoint-slice: ""}
  config: {address_type: IPv4, endpoint: [{addresses: [10.1.0.1]}], port: [{port: "80", app_protocol: http}]}
- type: kubernetes_ingress_v1
  api: /apis/networking.k8s.io/v1/namespaces/default/ingresses
  places: {ingress: "", ingress-spec: spec, ingress-rule: spec.rule.0, ingress-path: spec.rule.0.http.path.0}
  config: {spec: {rule: [{http: {path: [{backend: {service: {name: web, port: {number: 80}}}}]}}]}}
- type: kubernetes_ingress_class_v1
  places: {ingress-class: spec}
  config: {spec: {controller: example.com/ingress}}
- type: kubernetes_network_policy_v1
  api: /apis/networking.k8s.io/v1/namespaces/default/networkpolicies
  places: {network-policy: spec, policy-rule: spec.ingress.0}
  config: {spec: {pod_selector: {}, policy_types: [Ingress], ingress: [{}]}}
- {type: kubernetes_config_map_v1, api: /api/v1/namespaces/default/configmaps, places: {config-map: ""}, config: {}}
- {type: kubernetes_secret_v1, api: /api/v1/namespaces/default/secrets, places: {secret: ""}, config: {wait_for_service_account_token: false}}
- {type: kubernetes_csi_driver_v1, places: {driver: ""}, config: {spec: {attach_required: true, volume_lifecycle_modes: [Persistent]}}}
- {type: kubernetes_namespace_v1, api: /api/v1/namespaces, places: {namespace: ""}, config: {}}
- type: kubernetes_persistent_volume_claim_v1
  api: /api/v1/namespaces/default/persistentvolumeclaims
  places: {claim: spec}
  config: {wait_until_bound: false, spec: {access_modes: [ReadWriteMany], resources: {requests: {storage: 1Ti}}}}
- type: kubernetes_persistent_volume_v1
  places: {persistent-volume: spec.0, persistent-source: spec.0.persistent_volume_source}
  config: {spec: [{access_modes: [ReadWriteOnce], capacity: {storage: 1Gi}, persistent_volume_source: {host_path: {path: /data}}}]}
- {type: kubernetes_storage_class_v1, api: /apis/storage.k8s.io/v1/storageclasses, places: {storage-class: ""}, config: {storage_provisioner: example.com/disk}}
- {type: kubernetes_role_v1, api: /apis/rbac.authorization.k8s.io/v1/namespaces/default/roles, places: {role: rule.0}, config: {rule: [{api_groups: [""], resources: [pods], verbs: [get]}]}}
- {type: kubernetes_cluster_role_v1, places: {cluster-role: ""}, config: {}}
- type: kubernetes_role_binding_v1
  api: /apis/rbac.authorization.k8s.io/v1/namespaces/kube-public/rolebindings
  places: {role-binding: ""}
  config:
    metadata: {namespace: kube-public}
    role_ref: &view {api_group: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
    subject: [{kind: User, name: jo}]
- {type: kubernetes_cluster_role_binding_v1, places: {cluster-binding: ""}, config: {role_ref: *view, subject: [{kind: User, name: jo}]}}
- type: kubernetes_horizontal_pod_autoscaler_v2
  api: /apis/autoscaling/v2/namespaces/default/horizontalpodautoscalers
  places: {autoscaler: spec}
  config: &autoscaler {spec: {max_replicas: 3, scale_target_ref: {api_version: apps/v1, kind: Deployment, name: web}}}
- {type: kubernetes_horizontal_pod_autoscaler_v1, api: /apis/autoscaling/v2/namespaces/default/horizontalpodautoscalers, places: {autoscaler-v1: spec}, config: *autoscaler}
- {type: kubernetes_pod_disruption_budget_v1, places: {budget: spec}, config: &budget {spec: {selector: {match_labels: {app: web}}}}}
- {type: kubernetes_resource_quota_v1, places: {quota: spec}, config: {metadata: {namespace: kube-public}, spec: {hard: {pods: "9"}}}}
- {type: kubernetes_limit_range_v1, places: {limit-range: spec}, config: {metadata: {namespace: kube-public}, spec: {}}}
- type: kubernetes_validating_webhook_configuration_v1
  api: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
  places: {webhook: webhook.0}
  config: {webhook: [{name: a.example.com, side_effects: None, admission_review_versions: [v1], client_config: {url: "https://127.0.0.1/"}}]}
- {type: kubernetes_api_service_v1, places: {api-service: ""}, config: {spec: {group: served.example.com, version: v1, group_priority_minimum: 1, version_priority: 1}}}
- {type: kubernetes_priority_class_v1, places: {priority-class: ""}, config: {value: 1}}
- {type: kubernetes_runtime_class_v1, places: {runtime-class: ""}, config: {handler: runc}}
- type: kubernetes_labels
  places: {labels-patch: ""}
  config: {api_version: v1, kind: Namespace, metadata: {name: kube-public}, labels: {a: b}}
- type: kubernetes_validating_admission_policy_v1
  api: /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies
  places: {admission-policy: spec}
  config:
    spec:
      failure_policy: Ignore
      audit_annotations: []
      match_constraints: {resource_rules: [{api_groups: [example.com], api_versions: [v1], operations: [CREATE], resources: [things]}]}
      validations: [{expression: "true", message: never}]
- type: kubernetes_certificate_signing_request_v1
  places: {request: spec}
  config:
    spec:
      signer_name: example.com/web
      usages: [server auth]
      request: |
        -----BEGIN CERTIFICATE REQUEST-----
        MIGNMEECAQAwDjEMMAoGA1UEAwwDd2ViMCowBQYDK2VwAyEAZDjLDQfHVqAQIPUL
        xM3k4zMrfDLrHDiQ4dDPKf5mAj2gADAFBgMrZXADQQCWnK7qV/rNEqjeyPft3Zv4
        +lBMkn8I6KHTW3IPGvCIFi49/hd0PG3Y5Sa7I3dSBuDHDrzGBTpyjXrCtqPRNEUF
        -----END CERTIFICATE REQUEST-----

# Types whose API is gone.
- {type: kubernetes_cron_job, places: {old-cron-job: ""}, config: *cron}
- {type: kubernetes_pod_disruption_budget, places: {old-budget: ""}, config: *budget}
- {type: kubernetes_horizontal_pod_autoscaler, places: {old-autoscaler: spec}, config: *autoscaler}
- {type: kubernetes_horizontal_pod_autoscaler_v2beta2, places: {beta-autoscaler: ""}, config: *autoscaler}
- {type: kubernetes_ingress, places: {old-ingress: ""}, config: {spec: {backend: {service_name: web, service_port: "80"}}}}
- {type: kubernetes_csi_driver, places: {old-driver: ""}, config: {spec: {attach_required: true}}}
- {type: kubernetes_certificate_signing_request, places: {old-request: ""}, config: {auto_approve: false, spec: {request: x}}}

# The places that start with "raw" are in a kubernetes_manifest.
- type: kubernetes_manifest
  api: /apis/apps/v1/namespaces/default/deployments
  places: {raw-config: "", raw: manifest, raw-metadata: manifest.metadata, raw-pod: manifest.spec.template.spec, raw-container: manifest.spec.template.spec.containers.0}
  config:
    manifest:
      apiVersion: apps/v1
      kind: Deployment
      metadata: &in-default {namespace: default}
      spec:
        replicas: 0
        selector: {matchLabels: {app: web}}
        template: {metadata: {labels: {app: web}}, spec: {containers: &containers [{name: main, image: busybox}], volumes: [{name: data, emptyDir: {}}]}}
- type: kubernetes_manifest
  places: {raw-job: manifest.spec, raw-job-config: ""}
  config:
    computed_fields: [metadata.labels, metadata.annotations, spec.template.metadata.labels]
    manifest: {apiVersion: batch/v1, kind: Job, metadata: *in-default, spec: {template: {spec: {restartPolicy: Never, containers: *containers}}}}
- type: kubernetes_manifest
  places: {raw-claim: manifest.spec, raw-claim-metadata: manifest.metadata}
  config: {manifest: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: *in-default, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}
- type: kubernetes_manifest
  api: /api/v1/namespaces/default/pods
  places: {raw-lone-pod: manifest.spec}
  config: {manifest: {apiVersion: v1, kind: Pod, metadata: *in-default, spec: {containers: *containers}}}
- type: kubernetes_manifest
  api: /api/v1/namespaces/default/secrets
  places: {raw-secret: ""}
  config: {manifest: {apiVersion: v1, kind: Secret, metadata: *in-default}}
- type: kubernetes_manifest
  places: {raw-namespace: manifest.spec}
  config: {manifest: {apiVersion: v1, kind: Namespace, metadata: {}, spec: {finalizers: [kubernetes]}}}
- type: kubernetes_manifest
  places: {raw-driver: manifest}
  config: {manifest: {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {}, spec: {attachRequired: false}}}
- type: kubernetes_manifest
  places: {raw-policy: manifest.spec}
  config:
    manifest:
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {}
      spec:
        matchConstraints: {resourceRules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [widgets]}]}
        validations: [{expression: "true"}]
- type: kubernetes_manifest
  places: {raw-request: manifest.spec}
  config:
    manifest:
      apiVersion: certificates.k8s.io/v1
      kind: CertificateSigningRequest
      metadata: {}
      spec:
        signerName: example.com/web
        usages: [server auth]
        request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHTk1FRUNBUUF3RGpFTU1Bb0dBMVVFQXd3RGQyVmlNQ293QlFZREsyVndBeUVBWkRqTERRZkhWcUFRSVBVTAp4TTNrNHpNcmZETHJIRGlRNGREUEtmNW1BajJnQURBRkJnTXJaWEFEUVFDV25LN3FWL3JORXFqZXlQZnQzWnY0CitsQk1rbjhJNktIVFczSVBHdkNJRmk0OS9oZDBQRzNZNVNhN0kzZFNCdURIRHJ6R0JUcHlqWHJDdHFQUk5FVUYKLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
- type: kubernetes_manifest
  places: {raw-definition: manifest, raw-definition-config: ""}
  config:
    manifest:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
- type: kubernetes_manifest
  places: {raw-binding: manifest.spec}
  config: {manifest: {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {}, spec: {policyName: a, validationActions: [Audit]}}}
- type: kubernetes_manifest
  places: {raw-lease: manifest}
  config: {manifest: {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: *in-default, spec: {holderIdentity: a}}}
