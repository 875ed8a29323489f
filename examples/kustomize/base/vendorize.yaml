apiVersion: vendorize.dev/v1alpha1
kind: Bundle
metadata:
  name: normalize
  annotations:
    config.kubernetes.io/function: |
      exec: {path: vendorize, args: [fn]}
spec:
  namespace: widgets
