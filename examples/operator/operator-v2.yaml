# The next release of operator.yaml, in which the Deployment has another selector.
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
    matchLabels: {app: widget-operator}
  template:
    metadata:
      creationTimestamp: null
      labels: {app: widget-operator}
    spec:
      serviceAccountName: operator
      hostNetwork: false
      containers:
      - name: operator
        image: example.com/widget-operator:2.0.0
        args: []
        resources:
          limits: {cpu: 0.5, memory: 1024Mi}
        securityContext:
          allowPrivilegeEscalation: false
