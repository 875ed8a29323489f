resource "kubernetes_manifest" "shelf_shop_main" {
  # schemaless: the CRD takes any content here
  manifest = {
    apiVersion = "example.com/v1"
    kind       = "Shelf"
    metadata = {
      name      = "main"
      namespace = "shop"
    }
    spec = {
      width = 3
    }
  }

  depends_on = [
    kubernetes_manifest.daemonset_shop_agent,
    kubernetes_manifest.front,
    kubernetes_manifest.job_shop_migrate,
    kubernetes_manifest.statefulset_shop_store,
  ]
}
