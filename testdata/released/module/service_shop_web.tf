resource "kubernetes_manifest" "service_shop_web" {
  manifest = {
    apiVersion = "v1"
    kind       = "Service"
    metadata = {
      name      = "web"
      namespace = "shop"
    }
    spec = {
      type = "NodePort"
      selector = {
        app = "web"
      }
      ports = [
        {
          name = "http"
          port = 80
        },
      ]
    }
  }

  depends_on = [module.crds]
}
