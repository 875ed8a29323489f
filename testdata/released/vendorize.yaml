apiVersion: vendorize.dev/v1alpha1
kind: Bundle
metadata: {name: shop}
spec:
  sources: ["http://127.0.0.1:18917/shop.yaml"]
  output: module
  format: module
  schemaless: declare
  objects: [{select: Deployment/web, address: front}]
---
apiVersion: vendorize.dev/v1alpha1
kind: Bundle
metadata: {name: community}
spec:
  sources: [www/shop.yaml]
  include: [ConfigMap, Job]
  output: split
  format: hcl
  split: true
  resourceType: kubectl_manifest
---
apiVersion: vendorize.dev/v1alpha1
kind: Bundle
metadata: {name: flat}
spec:
  sources: [www/shop.yaml]
  include: [Namespace, Deployment]
  output: flat/main.tf
