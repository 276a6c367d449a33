# What the claims of updates.json bind to.
resource "kubernetes_storage_class_v1" "class" {
  for_each               = { grow = true, fixed = false }
  storage_provisioner    = "example.com/none"
  allow_volume_expansion = each.value
  metadata { name = each.key }
}

resource "kubernetes_persistent_volume_v1" "volume" {
  for_each = { pvc-grow = "grow", pvc-grow-fixed-class = "fixed" }
  metadata { name = each.key }
  spec {
    access_modes       = ["ReadWriteOnce"]
    capacity           = { storage = "1Gi" }
    storage_class_name = kubernetes_storage_class_v1.class[each.value].id
    claim_ref { name = each.key }
    persistent_volume_source {
      host_path { path = "/data" }
    }
  }
}
