# The CRD has no status subresource, so the server stores the status that a Disk is created with.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: disks.example.com
spec:
  group: example.com
  names: {kind: Disk, plural: disks}
  scope: Cluster
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, properties: {path: {type: string}}}
          status: {type: object, properties: {state: {type: string}}}
---
apiVersion: example.com/v1
kind: Disk
metadata:
  name: sdb
spec:
  path: /dev/sdb
status:
  state: Unclaimed
