# The providers take their cluster from KUBE_CONFIG_PATH and KUBE_CTX.
variable "licence" {
  type      = string
  sensitive = true
}

module "widgets" {
  source = "../modules/widgets"

  role    = "east-operator"
  licence = var.licence
}
