# Throughout this module, `x[*]` makes one block of an object and none of null.

locals {
  member_defaults = {
    configmanagement = try(var.fleet_default_member_config.configmanagement, null)
    policycontroller = try(var.fleet_default_member_config.policycontroller, null)
    servicemesh      = try(var.fleet_default_member_config.mesh, null)
  }

  features_in_use = [
    for feature, defaults in local.member_defaults : feature
    if defaults != null || anytrue([for cluster in var.clusters : cluster[feature] != null])
  ]
}

resource "google_gke_hub_feature" "enabled" {
  for_each = toset([for feature, setting in var.features : feature if setting != null && setting != false])

  project  = var.project_id
  location = "global"
  name     = each.key

  dynamic "spec" {
    for_each = each.key == "multiclusteringress" ? [var.features.multiclusteringress] : []
    content {
      multiclusteringress {
        config_membership = google_gke_hub_membership.cluster[spec.value].id
      }
    }
  }

  # Each feature carries its own part of the defaults, and no other.
  dynamic "fleet_default_member_config" {
    for_each = lookup(local.member_defaults, each.key, null) == null ? [] : [each.key]
    content {
      dynamic "mesh" {
        for_each = each.key == "servicemesh" ? local.member_defaults.servicemesh[*] : []
        content {
          management = mesh.value.management
        }
      }

      dynamic "configmanagement" {
        for_each = each.key == "configmanagement" ? local.member_defaults.configmanagement[*] : []
        content {
          version = configmanagement.value.version

          dynamic "config_sync" {
            for_each = configmanagement.value.config_sync[*]
            content {
              enabled       = config_sync.value.enabled
              source_format = config_sync.value.source_format
              prevent_drift = config_sync.value.prevent_drift

              dynamic "git" {
                for_each = config_sync.value.git[*]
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
          }
        }
      }

      dynamic "policycontroller" {
        for_each = each.key == "policycontroller" ? local.member_defaults.policycontroller[*] : []
        content {
          version = policycontroller.value.version

          dynamic "policy_controller_hub_config" {
            for_each = policycontroller.value.policy_controller_hub_config[*]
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
                      bundle              = bundles.key
                      exempted_namespaces = bundles.value.exempted_namespaces
                    }
                  }
                }
              }

              dynamic "deployment_configs" {
                for_each = coalesce(hub.value.deployment_configs, {})
                content {
                  component     = deployment_configs.key
                  replica_count = deployment_configs.value.replica_count
                  pod_affinity  = deployment_configs.value.pod_affinity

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

                  dynamic "pod_toleration" {
                    for_each = deployment_configs.value.pod_toleration
                    content {
                      effect   = pod_toleration.value.effect
                      key      = pod_toleration.value.key
                      operator = pod_toleration.value.operator
                      value    = pod_toleration.value.value
                    }
                  }
                }
              }
            }
          }
        }
      }
    }
  }
}
