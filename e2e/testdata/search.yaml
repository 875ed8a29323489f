# A search cluster whose operator takes over spec.nodeSets, a list that is owned whole.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: searches.example.com}
spec:
  group: example.com
  names: {kind: Search, plural: searches}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              nodeSets:
                type: array
                items:
                  type: object
                  properties:
                    name: {type: string}
                    count: {type: integer}
                    config: {type: object, x-kubernetes-preserve-unknown-fields: true}
                    podTemplate: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: example.com/v1
kind: Search
metadata: {name: main, namespace: default}
spec:
  nodeSets:
  - name: data
    count: 1
    podTemplate:
      spec: {priorityClassName: high}
