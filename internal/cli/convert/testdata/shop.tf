terraform {
  required_providers {
    kubernetes = {
      source  = "hashicorp/kubernetes"
      version = "~> 3.1"
    }
  }
}

provider "kubernetes" {}

resource "kubernetes_config_map_v1" "configmap_shop_scripts" {
  data = {
    "backup.sh" = <<EOT
set -e
tar cf "$${TARGET}" /data
EOT
  }

  metadata {
    name      = "scripts"
    namespace = "shop"
  }
}

resource "kubernetes_cron_job_v1" "cronjob_shop_backup" {
  metadata {
    name      = "backup"
    namespace = "shop"
  }

  spec {
    concurrency_policy = "Forbid"
    schedule           = "0 3 * * *"

    job_template {
      metadata {}

      spec {
        template {
          metadata {}

          spec {
            restart_policy = "OnFailure"
            scheduler_name = "default-scheduler"

            container {
              command                    = ["sh", "/scripts/backup.sh"]
              image                      = "backup:1"
              image_pull_policy          = "IfNotPresent"
              name                       = "backup"
              termination_message_policy = "File"

              resources {
                limits = {
                  memory = "128Mi"
                }
                requests = {}
              }

              volume_mount {
                mount_path = "/scripts"
                name       = "scripts"
              }
            }

            volume {
              name = "scripts"

              config_map {
                default_mode = "0755"
                name         = "scripts"
              }
            }

            volume {
              name = "scratch"

              empty_dir {}
            }
          }
        }
      }
    }
  }

  depends_on = [kubernetes_config_map_v1.configmap_shop_scripts]
}

resource "kubernetes_manifest" "order_shop_first__614c134e" {
  manifest = {
    apiVersion = "shop.example.com/v1"
    kind       = "Order"
    metadata = {
      name      = "first"
      namespace = "shop"
    }
    spec = {
      lines  = ["tea", "$${milk}"]
      serial = 4000000000
    }
  }

  lifecycle {
    ignore_changes = [manifest.apiVersion]
  }
}

# If an edit has changed an object's type of resource, these keep Terraform from deleting it.
removed {
  from = kubernetes_manifest.configmap_shop_scripts

  lifecycle {
    destroy = false
  }
}

removed {
  from = kubernetes_manifest.cronjob_shop_backup

  lifecycle {
    destroy = false
  }
}
