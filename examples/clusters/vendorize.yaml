# yaml-language-server: $schema=../../docs/bundle.schema.json
apiVersion: vendorize.dev/v1alpha1
kind: Bundle
metadata:
  name: widgets
spec:
  sources: [../operator/operator.yaml, ../operator/widget.yaml, licence.yaml]
  format: module
  output: modules/widgets
  kubeVersion: "1.34"
  customResourceType: helm_release
  registries: {example.com: "${var.registry}"}
  variables:
    registry: {default: example.com, description: Where the cluster pulls images from.}
    role: {targets: ['ServiceAccount/operator:metadata.annotations["example.com/role"]']}
    size: {type: number, targets: ["Widget/main:spec.size"]}
    licence: {sensitive: true, targets: ["Secret/licence:stringData.key"]}
---
# Staging runs the next release.
apiVersion: vendorize.dev/v1alpha1
kind: Bundle
metadata:
  name: widgets-next
spec:
  extends: widgets
  sources: [../operator/operator-v2.yaml, ../operator/widget.yaml, licence.yaml]
  output: modules/widgets-next
