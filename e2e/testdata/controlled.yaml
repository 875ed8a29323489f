apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: widget-admin}
aggregationRule:
  clusterRoleSelectors: [{matchLabels: {aggregate: widgets}}]
rules: []
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: widget-view
  labels: {aggregate: widgets}
rules: [{apiGroups: [example.com], resources: [widgets], verbs: [get]}]
---
apiVersion: v1
kind: Secret
metadata:
  name: token
  namespace: widgets
  annotations: {kubernetes.io/service-account.name: operator}
type: kubernetes.io/service-account-token
stringData: {extra: text}
