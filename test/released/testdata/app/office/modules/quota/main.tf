terraform {
  required_providers {
    kubernetes = { source = "hashicorp/kubernetes" }
  }
}

variable "namespace" {
  type = string
}

variable "pages" {
  type = object({
    daily = number
    color = optional(number, 10)
  })
  validation {
    condition     = var.pages.color <= var.pages.daily
    error_message = "Color pages count towards the daily ones."
  }
}

resource "kubernetes_config_map_v1" "quota" {
  metadata {
    name      = "quota"
    namespace = var.namespace
  }
  data = { pages = jsonencode(var.pages) }
}

output "name" {
  value = kubernetes_config_map_v1.quota.metadata[0].name
}
