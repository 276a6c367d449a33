# Objects that leave to the cluster all that it can fill in.

resource "kubernetes_horizontal_pod_autoscaler_v1" "defaults" {
  metadata { name = "v1" }
  spec {
    max_replicas = 2
    scale_target_ref {
      api_version = "apps/v1"
      kind        = "Deployment"
      name        = "elsewhere-1"
    }
  }
}

resource "kubernetes_horizontal_pod_autoscaler_v2" "defaults" {
  metadata { name = "v2" }
  spec {
    max_replicas = 2
    scale_target_ref {
      api_version = "apps/v1"
      kind        = "Deployment"
      name        = "elsewhere-2"
    }
  }
}

resource "kubernetes_limit_range_v1" "defaults" {
  metadata {
    name      = "defaults"
    namespace = "kube-public"
  }
  spec {
    limit {
      type    = "Container"
      max     = { cpu = "2" }
      min     = { memory = "1Mi" }
      default = { cpu = "1" }
    }
  }
}

resource "kubernetes_job_v1" "defaults" {
  wait_for_completion = false
  metadata { name = "typed" }
  spec {
    template {
      metadata { labels = { app = "job" } }
      spec {
        container {
          name  = "app"
          image = "registry:5000/app"
        }
      }
    }
  }
}

resource "kubernetes_pod_v1" "defaults" {
  target_state = ["Pending"]
  metadata { name = "defaults" }
  spec {
    container {
      name  = "app"
      image = "app@sha256:0000000000000000000000000000000000000000000000000000000000000000"
      resources { limits = { cpu = "1" } }
    }
  }
}

resource "kubernetes_daemon_set_v1" "defaults" {
  wait_for_rollout = false
  metadata { name = "defaults" }
  spec {
    selector { match_labels = { app = "agent" } }
    template {
      metadata { labels = { app = "agent" } }
      spec {
        container {
          name  = "app"
          image = "app:latest"
        }
      }
    }
  }
}

resource "kubernetes_service_v1" "balanced" {
  wait_for_load_balancer = false
  metadata { name = "balanced" }
  spec {
    type                    = "LoadBalancer"
    external_traffic_policy = "Local"
    session_affinity        = "ClientIP"
    port { port = 80 }
  }
}

resource "kubernetes_cluster_role_v1" "aggregated" {
  metadata { name = "aggregated" }
  aggregation_rule {
    cluster_role_selectors { match_labels = { "rbac.authorization.k8s.io/aggregate-to-view" = "true" } }
  }
}

resource "kubernetes_secret_v1" "token" {
  wait_for_service_account_token = false
  type                           = "kubernetes.io/service-account-token"
  metadata {
    name        = "token"
    annotations = { "kubernetes.io/service-account.name" = kubernetes_service_account_v1.defaults.metadata[0].name }
  }
}

resource "kubernetes_service_account_v1" "defaults" {
  metadata { name = "defaults" }
}
