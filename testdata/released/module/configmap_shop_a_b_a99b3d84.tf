resource "kubernetes_manifest" "configmap_shop_a_b_a99b3d84" {
  manifest = {
    apiVersion = "v1"
    kind       = "ConfigMap"
    metadata = {
      name      = "a-b"
      namespace = "shop"
    }
  }

  depends_on = [module.crds]
}
