variable "namespace" {}
variable "script" {}

resource "kubernetes_deployment_v1" "web" {
  metadata {
    name      = "web"
    namespace = var.namespace
  }
  spec {
    selector {
      match_labels = { app = "web" }
    }
    template {
      metadata {
        labels = { app = "web" }
      }
      spec {
        termination_grace_period_seconds = 1
        security_context {
          run_as_non_root = true
          seccomp_profile {
            type = "RuntimeDefault"
          }
        }
        container {
          name    = "web"
          image   = "local.test/busybox:user"
          command = ["sh", "-c", var.script]
          readiness_probe {
            period_seconds = 2
            tcp_socket {
              port = 8080
            }
          }
          security_context {
            run_as_non_root            = true
            allow_privilege_escalation = false
            capabilities {
              drop = ["ALL"]
            }
          }
        }
      }
    }
  }
}
