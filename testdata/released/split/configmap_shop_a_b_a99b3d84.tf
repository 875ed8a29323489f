resource "kubectl_manifest" "configmap_shop_a_b_a99b3d84" {
  yaml_body = <<-EOT
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: a-b, namespace: shop}
  EOT

  server_side_apply = true
  wait_for_rollout  = false
}
