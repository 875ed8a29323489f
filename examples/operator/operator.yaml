# A small operator, with the habits that vendors' generators have.
apiVersion: v1
kind: Namespace
metadata:
  name: widgets
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
  creationTimestamp: null
spec:
  group: example.com
  names: {kind: Widget, plural: widgets}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-preserve-unknown-fields: true
status:
  acceptedNames: {kind: "", plural: ""}
  conditions: []
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: operator
  namespace: widgets
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: operator
  namespace: widgets
spec:
  selector:
    matchLabels: {app: operator}
  template:
    metadata:
      creationTimestamp: null
      labels: {app: operator}
    spec:
      serviceAccountName: operator
      hostNetwork: false
      containers:
      - name: operator
        image: example.com/widget-operator:1.0.0
        args: []
        resources:
          limits: {cpu: 0.5, memory: 1024Mi}
        securityContext:
          allowPrivilegeEscalation: false
