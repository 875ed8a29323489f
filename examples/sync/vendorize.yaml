# yaml-language-server: $schema=../../docs/bundle.schema.json
apiVersion: vendorize.dev/v1alpha1
kind: Bundle
metadata:
  name: widgets
spec:
  sources:
  - ../operator/operator.yaml
  - ../operator/widget.yaml
  output: widgets
  format: module
  kubeVersion: "1.34"
  schemaless: declare
  patches:
  - target: {kind: Deployment, name: operator}
    patch: |
      - {op: add, path: /spec/replicas, value: 2}
  objects:
  - select: Widget/main
    fieldManager: platform
    forceConflicts: true
