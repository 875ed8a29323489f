# Namespaces and CRDs, which must exist before the rest.
module "crds" {
  source = "./crds"
}
