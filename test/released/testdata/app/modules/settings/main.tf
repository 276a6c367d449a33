terraform {
  required_providers {
    kubernetes = { source = "hashicorp/kubernetes" }
  }
}

variable "namespace" {
  type = string
}

variable "tier" {
  type    = string
  default = "small"
  validation {
    condition     = contains(["small", "large"], var.tier)
    error_message = "The tier is small or large."
  }
}

variable "queues" {
  type = map(object({
    workers = number
    durable = optional(bool, true)
  }))
  validation {
    condition     = alltrue([for queue in var.queues : queue.workers > 0])
    error_message = "Each queue needs a worker."
  }
}

resource "kubernetes_config_map_v1" "settings" {
  metadata {
    name      = "settings"
    namespace = var.namespace
  }
  data = { tier = var.tier, queues = jsonencode(var.queues) }
}

output "name" {
  value = kubernetes_config_map_v1.settings.metadata[0].name
}
