terraform {
  required_providers {
    kubernetes = {
      source                = "hashicorp/kubernetes"
      configuration_aliases = [kubernetes.east]
    }
  }
}

variable "name" {
  type = string
  validation {
    condition     = can(regex("^[a-z`]+$", var.name))
    error_message = <<-EOT
      A name is lower case,
      and "${var.name}" is not.
    EOT
  }
}

variable "untyped" { default = "unset" }
variable "kebab-case" { default = "unset" }
variable "camelCase" { default = "unset" }
variable "dynamic" { default = "unset" }
variable "get_string" { default = "unset" }
variable "all_output" { default = "unset" }

variable "enabled" {
  type    = bool
  default = true
}

variable "ratio" {
  type    = number
  default = 1
  validation {
    condition     = !(var.ratio > 0.1) || var.enabled
    error_message = "Only an enabled echo may have a ratio above 0.1."
  }
}

variable "note" {
  type    = string
  default = "unset"
}

variable "password" {
  type      = string
  default   = "default-secret"
  sensitive = true
  validation {
    condition     = length(var.password) >= 8
    error_message = "A password has eight characters or more."
  }
}

variable "zones" {
  type    = set(string)
  default = []
}

variable "range" {
  type    = tuple([number, object({ open = optional(bool, true) })])
  default = null
}

variable "pools" {
  type = map(object({
    size   = optional(number, 3)
    labels = optional(map(string), {})
    disks  = optional(list(object({ gb = number, kind = optional(string, "ssd") })), [])
  }))
  default  = {}
  nullable = false
  validation {
    condition     = alltrue([for pool in var.pools : pool.size >= length(pool.disks)])
    error_message = "A pool has a node for each disk."
  }
}

output "all" {
  value = {
    untyped = var.untyped, kebab = var.kebab-case, camel = var.camelCase, dynamic = var.dynamic
    enabled = var.enabled, ratio = var.ratio, note = var.note, zones = var.zones, range = var.range, pools = var.pools
  }
}

output "name" { value = var.name }
output "size" { value = 2 }
output "on" { value = true }
output "list" { value = ["a", "b"] }
output "map-of-strings" { value = { k = "v" } }
