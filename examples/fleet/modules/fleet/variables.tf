variable "project_id" {
  description = "The project that hosts the fleet."
  type        = string
}

variable "location" {
  description = "Where the memberships are kept. Null means global."
  type        = string
  default     = null
}

variable "clusters" {
  description = <<-EOT
    The fleet's members, by membership name. `id` is the cluster's
    projects/P/locations/L/clusters/C. `configmanagement`, `policycontroller`
    and `servicemesh` each name a template of that kind.
  EOT
  nullable    = false
  default     = {}
  type = map(object({
    id                = string
    workload_identity = optional(bool, false)
    configmanagement  = optional(string)
    policycontroller  = optional(string)
    servicemesh       = optional(string)
  }))

  validation {
    condition     = alltrue([for cluster in var.clusters : cluster.configmanagement == null ? true : contains(keys(var.configmanagement_templates), cluster.configmanagement)])
    error_message = "Not in configmanagement_templates: ${join(", ", [for name, cluster in var.clusters : "'${cluster.configmanagement}' (cluster ${name})" if cluster.configmanagement == null ? false : !contains(keys(var.configmanagement_templates), cluster.configmanagement)])}."
  }

  validation {
    condition     = alltrue([for cluster in var.clusters : cluster.policycontroller == null ? true : contains(keys(var.policycontroller_templates), cluster.policycontroller)])
    error_message = "Not in policycontroller_templates: ${join(", ", [for name, cluster in var.clusters : "'${cluster.policycontroller}' (cluster ${name})" if cluster.policycontroller == null ? false : !contains(keys(var.policycontroller_templates), cluster.policycontroller)])}."
  }

  validation {
    condition     = alltrue([for cluster in var.clusters : cluster.servicemesh == null ? true : contains(keys(var.servicemesh_templates), cluster.servicemesh)])
    error_message = "Not in servicemesh_templates: ${join(", ", [for name, cluster in var.clusters : "'${cluster.servicemesh}' (cluster ${name})" if cluster.servicemesh == null ? false : !contains(keys(var.servicemesh_templates), cluster.servicemesh)])}."
  }
}

variable "features" {
  description = "The features to turn on. `multiclusteringress` names the cluster that holds the ingress configuration."
  nullable    = false
  default     = {}
  type = object({
    configmanagement             = optional(bool, false)
    policycontroller             = optional(bool, false)
    servicemesh                  = optional(bool, false)
    appdevexperience             = optional(bool, false)
    identityservice              = optional(bool, false)
    multiclusterservicediscovery = optional(bool, false)
    multiclusteringress          = optional(string, null)
  })

  validation {
    condition     = var.features.multiclusteringress == null ? true : contains(keys(var.clusters), var.features.multiclusteringress)
    error_message = "multiclusteringress must be a key of clusters."
  }

  validation {
    condition     = alltrue([for feature in local.features_in_use : var.features[feature]])
    error_message = "A cluster or the default member config uses a feature that is off. Turn on: ${join(", ", [for feature in local.features_in_use : feature if !var.features[feature]])}."
  }
}

variable "configmanagement_templates" {
  description = "Config Management settings that clusters can share, by template name."
  nullable    = false
  default     = {}
  type = map(object({
    version = optional(string)

    config_sync = object({
      source_format = optional(string, "hierarchy")
      prevent_drift = optional(bool)
      git = optional(object({
        sync_repo                 = string
        sync_branch               = optional(string)
        sync_rev                  = optional(string)
        sync_wait_secs            = optional(number)
        policy_dir                = string
        secret_type               = optional(string, "none")
        gcp_service_account_email = optional(string)
        https_proxy               = optional(string)
      }))
    })

    hierarchy_controller = optional(object({
      enable_pod_tree_labels             = optional(bool)
      enable_hierarchical_resource_quota = optional(bool)
    }))

    # Declared so that it can be refused: Terraform drops an undeclared attribute without a word.
    policy_controller = optional(any)
  }))

  validation {
    condition     = alltrue([for template in var.configmanagement_templates : template.policy_controller == null])
    error_message = "Config Management no longer installs Policy Controller. Move policy_controller into policycontroller_templates."
  }
}

variable "policycontroller_templates" {
  description = "Policy Controller settings that clusters can share, by template name."
  nullable    = false
  default     = {}
  type = map(object({
    version = optional(string)

    policy_controller_hub_config = object({
      install_spec               = optional(string)
      audit_interval_seconds     = optional(number)
      constraint_violation_limit = optional(number)
      exemptable_namespaces      = optional(list(string))
      log_denies_enabled         = optional(bool)
      mutation_enabled           = optional(bool)
      referential_rules_enabled  = optional(bool)
      monitoring                 = optional(object({ backends = optional(list(string)) }))

      policy_content = optional(object({
        template_library = optional(object({ installation = optional(string) }))
        bundles          = optional(map(object({ exempted_namespaces = optional(list(string)) })))
      }))

      deployment_configs = optional(map(object({
        replica_count = optional(number)
        pod_affinity  = optional(string)
        container_resources = optional(object({
          requests = optional(object({ cpu = optional(string), memory = optional(string) }))
          limits   = optional(object({ cpu = optional(string), memory = optional(string) }))
        }))
        pod_tolerations = optional(list(object({
          effect   = optional(string)
          key      = optional(string)
          operator = optional(string)
          value    = optional(string)
        })), [])
      })))
    })
  }))
}

variable "servicemesh_templates" {
  description = "Service mesh settings that clusters can share, by template name."
  nullable    = false
  default     = {}
  type        = map(object({ management = optional(string, "MANAGEMENT_AUTOMATIC") }))
}

variable "fleet_default_member_config" {
  description = "The settings that a cluster starts with when it joins the fleet."
  default     = null
  type = object({
    mesh = optional(object({ management = optional(string, "MANAGEMENT_AUTOMATIC") }))

    configmanagement = optional(object({
      version = optional(string)

      config_sync = optional(object({
        enabled       = optional(bool)
        source_format = optional(string, "hierarchy")
        prevent_drift = optional(bool)
        git = optional(object({
          sync_repo                 = optional(string)
          sync_branch               = optional(string)
          sync_rev                  = optional(string)
          sync_wait_secs            = optional(number)
          policy_dir                = optional(string)
          secret_type               = optional(string, "none")
          gcp_service_account_email = optional(string)
          https_proxy               = optional(string)
        }))
      }))
    }))

    policycontroller = optional(object({
      version = optional(string)

      policy_controller_hub_config = object({
        install_spec               = optional(string)
        audit_interval_seconds     = optional(number)
        constraint_violation_limit = optional(number)
        exemptable_namespaces      = optional(list(string))
        log_denies_enabled         = optional(bool)
        mutation_enabled           = optional(bool)
        referential_rules_enabled  = optional(bool)
        monitoring                 = optional(object({ backends = optional(list(string)) }))

        policy_content = optional(object({
          template_library = optional(object({ installation = optional(string) }))
          bundles          = optional(map(object({ exempted_namespaces = optional(list(string)) })))
        }))

        deployment_configs = optional(map(object({
          replica_count = optional(number)
          pod_affinity  = optional(string)
          container_resources = optional(object({
            requests = optional(object({ cpu = optional(string), memory = optional(string) }))
            limits   = optional(object({ cpu = optional(string), memory = optional(string) }))
          }))
          pod_toleration = optional(list(object({
            effect   = optional(string)
            key      = optional(string)
            operator = optional(string)
            value    = optional(string)
          })), [])
        })))
      })
    }))
  })
}
