moved {
  from = kubernetes_manifest.namespace_shop
  to   = module.crds.kubernetes_manifest.namespace_shop
}

moved {
  from = kubernetes_manifest.customresourcedefinition_shelves_example_com
  to   = module.crds.kubernetes_manifest.customresourcedefinition_shelves_example_com
}

moved {
  from = kubernetes_manifest.deployment_shop_web
  to   = kubernetes_manifest.front
}
