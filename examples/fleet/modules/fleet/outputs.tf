output "membership_ids" {
  description = "The id of each cluster's membership, by cluster name."
  value       = { for name, membership in google_gke_hub_membership.cluster : name => membership.id }
}

output "features" {
  description = "The names of the features that are on, sorted."
  value       = keys(google_gke_hub_feature.enabled)
}

output "workload_identity_pool" {
  description = "The pool that the fleet's workloads take their identities from."
  value       = "${var.project_id}.svc.id.goog"
}
