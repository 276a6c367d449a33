resource "google_gke_hub_membership" "cluster" {
  for_each = var.clusters

  project       = var.project_id
  location      = var.location
  membership_id = each.key

  endpoint {
    gke_cluster {
      resource_link = "//container.googleapis.com/${each.value.id}"
    }
  }

  dynamic "authority" {
    for_each = each.value.workload_identity ? [each.value.id] : []
    content {
      issuer = "https://container.googleapis.com/v1/${authority.value}"
    }
  }
}
