mock_provider "google" {}

variables {
  project_id = "acme-fleet"
  location   = "europe-west1"

  clusters = {
    prod = {
      id                = "projects/acme/locations/europe-west1/clusters/prod"
      workload_identity = true
      configmanagement  = "gitops"
      policycontroller  = "strict"
      servicemesh       = "managed"
    }
    lab = { id = "projects/acme/locations/europe-west1-b/clusters/lab" }
  }

  features = { configmanagement = true, policycontroller = true, servicemesh = true, multiclusteringress = "prod" }

  configmanagement_templates = {
    gitops = {
      config_sync          = { git = { sync_repo = "https://git.example.com/fleet", policy_dir = "prod", sync_wait_secs = 30 } }
      hierarchy_controller = { enable_pod_tree_labels = true }
    }
  }

  policycontroller_templates = {
    strict = {
      policy_controller_hub_config = {
        audit_interval_seconds = 120
        monitoring             = { backends = ["PROMETHEUS"] }
        policy_content         = { bundles = { pss-baseline-v2022 = { exempted_namespaces = ["legacy"] } } }
        deployment_configs = {
          admission = {
            replica_count       = 3
            container_resources = { limits = { memory = "1Gi" } }
            pod_tolerations     = [{ key = "system", operator = "Exists" }]
          }
        }
      }
    }
  }

  servicemesh_templates = { managed = {} }
}

run "memberships" {
  command = plan

  assert {
    condition     = google_gke_hub_membership.cluster["lab"].endpoint[0].gke_cluster[0].resource_link == "//container.googleapis.com/projects/acme/locations/europe-west1-b/clusters/lab"
    error_message = "A membership must link to its cluster."
  }

  assert {
    condition     = google_gke_hub_membership.cluster["prod"].authority[0].issuer == "https://container.googleapis.com/v1/projects/acme/locations/europe-west1/clusters/prod"
    error_message = "Workload identity must make the cluster an issuer."
  }

  assert {
    condition     = length(google_gke_hub_membership.cluster["lab"].authority) == 0
    error_message = "Workload identity must be off by default."
  }

  assert {
    condition     = join(",", output.features) == "configmanagement,multiclusteringress,policycontroller,servicemesh"
    error_message = "Exactly the chosen features must be on."
  }
}

run "templates" {
  command = plan

  assert {
    condition = alltrue([
      for feature, members in {
        configmanagement = google_gke_hub_feature_membership.configmanagement
        policycontroller = google_gke_hub_feature_membership.policycontroller
        servicemesh      = google_gke_hub_feature_membership.servicemesh
      } : keys(members) == ["prod"] && members.prod.feature == feature && members.prod.membership == "prod" && members.prod.membership_location == "europe-west1"
    ])
    error_message = "Only a cluster that names a template may get the feature."
  }

  assert {
    condition = alltrue([
      for config in google_gke_hub_feature_membership.configmanagement["prod"].configmanagement :
      config.config_sync[0].source_format == "hierarchy" && config.config_sync[0].git[0].secret_type == "none" &&
      config.config_sync[0].git[0].sync_wait_secs == "30" && config.hierarchy_controller[0].enable_pod_tree_labels
    ])
    error_message = "Config Management must follow its template and the defaults."
  }

  assert {
    condition = alltrue([
      for hub in google_gke_hub_feature_membership.policycontroller["prod"].policycontroller[0].policy_controller_hub_config :
      hub.install_spec == "INSTALL_SPEC_ENABLED" && hub.audit_interval_seconds == 120 && hub.monitoring[0].backends[0] == "PROMETHEUS" &&
      one(hub.policy_content[0].bundles).bundle_name == "pss-baseline-v2022" &&
      one(hub.deployment_configs).component_name == "admission" &&
      one(hub.deployment_configs).container_resources[0].limits[0].memory == "1Gi" &&
      one(hub.deployment_configs).pod_tolerations[0].key == "system"
    ])
    error_message = "Policy Controller must follow its template."
  }

  assert {
    condition     = google_gke_hub_feature_membership.servicemesh["prod"].mesh[0].management == "MANAGEMENT_AUTOMATIC"
    error_message = "The mesh must be managed by default."
  }
}

run "default_member_config" {
  command = plan

  variables {
    fleet_default_member_config = {
      mesh             = {}
      configmanagement = { config_sync = { git = { sync_repo = "https://git.example.com/base" } } }
      policycontroller = {
        policy_controller_hub_config = { deployment_configs = { audit = { pod_toleration = [{ key = "system" }] } } }
      }
    }
  }

  assert {
    condition     = google_gke_hub_feature.enabled["servicemesh"].fleet_default_member_config[0].mesh[0].management == "MANAGEMENT_AUTOMATIC"
    error_message = "The mesh feature must carry the mesh defaults."
  }

  assert {
    condition     = google_gke_hub_feature.enabled["configmanagement"].fleet_default_member_config[0].configmanagement[0].config_sync[0].git[0].sync_repo == "https://git.example.com/base"
    error_message = "The Config Management feature must carry its defaults."
  }

  assert {
    condition     = one(google_gke_hub_feature.enabled["policycontroller"].fleet_default_member_config[0].policycontroller[0].policy_controller_hub_config[0].deployment_configs).pod_toleration[0].key == "system"
    error_message = "The Policy Controller feature must carry its defaults."
  }

  assert {
    condition     = length(google_gke_hub_feature.enabled["servicemesh"].fleet_default_member_config[0].configmanagement) == 0 && length(google_gke_hub_feature.enabled["multiclusteringress"].fleet_default_member_config) == 0
    error_message = "No feature may carry another's defaults."
  }
}

run "unknown_template" {
  command         = plan
  expect_failures = [var.clusters]

  variables {
    servicemesh_templates = { other = {} }
  }
}

run "feature_off" {
  command         = plan
  expect_failures = [var.features]

  variables {
    features = { configmanagement = true, policycontroller = true }
  }
}

run "deprecated_policy_controller" {
  command         = plan
  expect_failures = [var.configmanagement_templates]

  variables {
    configmanagement_templates = { gitops = { config_sync = {}, policy_controller = { enabled = true } } }
  }
}

# A membership's id is known only once it exists.
run "ingress_config_cluster" {
  command = apply

  assert {
    condition     = google_gke_hub_feature.enabled["multiclusteringress"].spec[0].multiclusteringress[0].config_membership == output.membership_ids["prod"]
    error_message = "The ingress feature must point to the named cluster's membership."
  }
}
