resource "kubectl_manifest" "job_shop_migrate" {
  yaml_body = <<-EOT
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate, namespace: shop}
    spec:
      ttlSecondsAfterFinished: 3600
      template:
        metadata: {labels: {app: migrate}}
        spec:
          restartPolicy: Never
          containers: [{name: migrate, image: "example.com/migrate:1"}]
  EOT

  server_side_apply = true
  wait_for_rollout  = false

  depends_on = [
    kubectl_manifest.configmap_shop_a_b_a99b3d84,
    kubectl_manifest.configmap_shop_a_b_cce37ba3,
  ]
}
