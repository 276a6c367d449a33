terraform {
  required_providers { kubernetes = { source = "hashicorp/kubernetes" } }
}

variable "ports" {}

resource "kubernetes_service" "web" {
  metadata { name = "web" }
  spec {
    type = "NodePort"
    dynamic "port" {
      for_each = var.ports
      content {
        name = port.value.name
        port = port.value.port
      }
    }
  }
}
