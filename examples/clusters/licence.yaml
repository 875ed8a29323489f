apiVersion: v1
kind: Secret
metadata:
  name: licence
  namespace: widgets
