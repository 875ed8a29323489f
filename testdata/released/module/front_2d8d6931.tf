resource "kubernetes_manifest" "front" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata = {
      name      = "web"
      namespace = "shop"
    }
    spec = {
      selector = {
        matchLabels = {
          app = "web"
        }
      }
      template = {
        metadata = {
          labels = {
            app = "web"
          }
          annotations = {
            "example.com/scrape" = "true"
          }
        }
        spec = {
          serviceAccountName = "web"
          containers = [
            {
              name  = "web"
              image = "example.com/web:1"
              ports = [
                {
                  containerPort = 80
                },
              ]
              readinessProbe = {
                httpGet = {
                  port = 80
                }
              }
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
