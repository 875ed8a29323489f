variable "source_url" {
  description = "Where the vendor publishes its bundle."
  type        = string
}

data "external" "vendor" {
  program = ["vendorize", "external"]
  query   = { spec = jsonencode({ sources = [var.source_url], namespace = "default" }) }
}

locals {
  settings = jsondecode(data.external.vendor.result.settings)
}

resource "kubernetes_manifest" "crds" {
  for_each = jsondecode(data.external.vendor.result.crds)
  manifest = each.value
}

resource "kubernetes_manifest" "resources" {
  for_each        = jsondecode(data.external.vendor.result.resources)
  manifest        = each.value
  computed_fields = try(local.settings[each.key].computed_fields, null)
  depends_on      = [kubernetes_manifest.crds]
}

output "warnings" {
  value = jsondecode(data.external.vendor.result.warnings)
}
