resource "kubernetes_manifest" "namespace_shop" {
  manifest = {
    apiVersion = "v1"
    kind       = "Namespace"
    metadata = {
      name = "shop"
    }
  }
}
