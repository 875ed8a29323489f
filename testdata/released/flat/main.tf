resource "kubernetes_manifest" "namespace_shop" {
  manifest = {
    apiVersion = "v1"
    kind       = "Namespace"
    metadata = {
      name = "shop"
    }
  }
}

resource "kubernetes_manifest" "deployment_shop_web" {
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

  depends_on = [kubernetes_manifest.namespace_shop]
}
