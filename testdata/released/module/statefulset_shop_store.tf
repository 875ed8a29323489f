resource "kubernetes_manifest" "statefulset_shop_store" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "StatefulSet"
    metadata = {
      name      = "store"
      namespace = "shop"
    }
    spec = {
      serviceName = "store"
      selector = {
        matchLabels = {
          app = "store"
        }
      }
      template = {
        metadata = {
          labels = {
            app = "store"
          }
        }
        spec = {
          containers = [
            {
              name  = "store"
              image = "example.com/store:1"
            },
          ]
        }
      }
      volumeClaimTemplates = [
        {
          metadata = {
            name = "data"
          }
          spec = {
            accessModes = ["ReadWriteOnce"]
            resources = {
              requests = {
                storage = "1Gi"
              }
            }
          }
        },
      ]
    }
  }

  depends_on = [
    kubernetes_manifest.configmap_shop_a_b_a99b3d84,
    kubernetes_manifest.configmap_shop_a_b_cce37ba3,
    kubernetes_manifest.service_shop_web,
  ]
}
