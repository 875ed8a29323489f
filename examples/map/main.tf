# Write bundle.json with: vendorize fetch SOURCE --format map -o bundle.json
locals {
  bundle = jsondecode(file("${path.module}/bundle.json"))
}

resource "kubernetes_manifest" "crds" {
  for_each = local.bundle.crds
  manifest = each.value
}

resource "kubernetes_manifest" "resources" {
  for_each   = local.bundle.resources
  manifest   = each.value
  depends_on = [kubernetes_manifest.crds]
}
