resource "kubernetes_manifest" "daemonset_shop_agent" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "DaemonSet"
    metadata = {
      name      = "agent"
      namespace = "shop"
    }
    spec = {
      selector = {
        matchLabels = {
          app = "agent"
        }
      }
      template = {
        metadata = {
          labels = {
            app = "agent"
          }
        }
        spec = {
          containers = [
            {
              name  = "agent"
              image = "example.com/agent"
            },
          ]
        }
      }
    }
  }

  depends_on = [
    kubernetes_manifest.configmap_shop_a_b_a99b3d84,
    kubernetes_manifest.configmap_shop_a_b_cce37ba3,
    kubernetes_manifest.service_shop_web,
  ]
}
