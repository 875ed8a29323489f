apiVersion: vendorize.dev/v1alpha1
kind: Bundle
metadata:
  name: operator
  annotations:
    config.kubernetes.io/function: |
      exec: {path: vendorize, args: [fn]}
spec:
  sources: [../../operator/operator.yaml]
  kubeVersion: "1.34"
