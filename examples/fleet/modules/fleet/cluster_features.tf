resource "google_gke_hub_feature_membership" "configmanagement" {
  for_each = { for name, cluster in var.clusters : name => var.configmanagement_templates[cluster.configmanagement] if cluster.configmanagement != null }

  project             = var.project_id
  location            = "global"
  feature             = google_gke_hub_feature.enabled["configmanagement"].name
  membership          = google_gke_hub_membership.cluster[each.key].membership_id
  membership_location = var.location

  configmanagement {
    version = each.value.version

    config_sync {
      enabled       = true
      source_format = each.value.config_sync.source_format
      prevent_drift = each.value.config_sync.prevent_drift

      dynamic "git" {
        for_each = each.value.config_sync.git[*]
        content {
          sync_repo                 = git.value.sync_repo
          sync_branch               = git.value.sync_branch
          sync_rev                  = git.value.sync_rev
          sync_wait_secs            = git.value.sync_wait_secs
          policy_dir                = git.value.policy_dir
          secret_type               = git.value.secret_type
          gcp_service_account_email = git.value.gcp_service_account_email
          https_proxy               = git.value.https_proxy
        }
      }
    }

    dynamic "hierarchy_controller" {
      for_each = each.value.hierarchy_controller[*]
      content {
        enabled                            = true
        enable_pod_tree_labels             = hierarchy_controller.value.enable_pod_tree_labels
        enable_hierarchical_resource_quota = hierarchy_controller.value.enable_hierarchical_resource_quota
      }
    }
  }
}

resource "google_gke_hub_feature_membership" "policycontroller" {
  for_each = { for name, cluster in var.clusters : name => var.policycontroller_templates[cluster.policycontroller] if cluster.policycontroller != null }

  project             = var.project_id
  location            = "global"
  feature             = google_gke_hub_feature.enabled["policycontroller"].name
  membership          = google_gke_hub_membership.cluster[each.key].membership_id
  membership_location = var.location

  policycontroller {
    version = each.value.version

    dynamic "policy_controller_hub_config" {
      for_each = each.value.policy_controller_hub_config[*]
      iterator = hub
      content {
        install_spec               = coalesce(hub.value.install_spec, "INSTALL_SPEC_ENABLED")
        audit_interval_seconds     = hub.value.audit_interval_seconds
        constraint_violation_limit = hub.value.constraint_violation_limit
        exemptable_namespaces      = hub.value.exemptable_namespaces
        log_denies_enabled         = hub.value.log_denies_enabled
        mutation_enabled           = hub.value.mutation_enabled
        referential_rules_enabled  = hub.value.referential_rules_enabled

        dynamic "monitoring" {
          for_each = hub.value.monitoring[*]
          content {
            backends = monitoring.value.backends
          }
        }

        dynamic "policy_content" {
          for_each = hub.value.policy_content[*]
          content {
            dynamic "template_library" {
              for_each = policy_content.value.template_library[*]
              content {
                installation = template_library.value.installation
              }
            }

            dynamic "bundles" {
              for_each = coalesce(policy_content.value.bundles, {})
              content {
                bundle_name         = bundles.key
                exempted_namespaces = bundles.value.exempted_namespaces
              }
            }
          }
        }

        dynamic "deployment_configs" {
          for_each = coalesce(hub.value.deployment_configs, {})
          content {
            component_name = deployment_configs.key
            replica_count  = deployment_configs.value.replica_count
            pod_affinity   = deployment_configs.value.pod_affinity

            dynamic "container_resources" {
              for_each = deployment_configs.value.container_resources[*]
              content {
                dynamic "requests" {
                  for_each = container_resources.value.requests[*]
                  content {
                    cpu    = requests.value.cpu
                    memory = requests.value.memory
                  }
                }

                dynamic "limits" {
                  for_each = container_resources.value.limits[*]
                  content {
                    cpu    = limits.value.cpu
                    memory = limits.value.memory
                  }
                }
              }
            }

            dynamic "pod_tolerations" {
              for_each = deployment_configs.value.pod_tolerations
              content {
                effect   = pod_tolerations.value.effect
                key      = pod_tolerations.value.key
                operator = pod_tolerations.value.operator
                value    = pod_tolerations.value.value
              }
            }
          }
        }
      }
    }
  }
}

resource "google_gke_hub_feature_membership" "servicemesh" {
  for_each = { for name, cluster in var.clusters : name => var.servicemesh_templates[cluster.servicemesh] if cluster.servicemesh != null }

  project             = var.project_id
  location            = "global"
  feature             = google_gke_hub_feature.enabled["servicemesh"].name
  membership          = google_gke_hub_membership.cluster[each.key].membership_id
  membership_location = var.location

  mesh {
    management = each.value.management
  }
}
