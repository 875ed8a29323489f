apiVersion: v1
kind: ResourceQuota
metadata:
  name: budget
  creationTimestamp: null
spec:
  hard:
    cpu: 0.5
status: {}
