resource "kubernetes_manifest" "job_shop_migrate" {
  manifest = {
    apiVersion = "batch/v1"
    kind       = "Job"
    metadata = {
      name      = "migrate"
      namespace = "shop"
    }
    spec = {
      ttlSecondsAfterFinished = 3600
      template = {
        metadata = {
          labels = {
            app = "migrate"
          }
        }
        spec = {
          restartPolicy = "Never"
          containers = [
            {
              name  = "migrate"
              image = "example.com/migrate:1"
            },
          ]
        }
      }
    }
  }

  computed_fields = [
    "metadata.annotations",
    "metadata.labels",
    "spec.template.metadata.labels",
  ]

  depends_on = [
    kubernetes_manifest.configmap_shop_a_b_a99b3d84,
    kubernetes_manifest.configmap_shop_a_b_cce37ba3,
    kubernetes_manifest.service_shop_web,
  ]
}
