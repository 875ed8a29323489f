{{- if and (.Capabilities.APIVersions.Has "policy/v1/PodDisruptionBudget") (not (.Capabilities.APIVersions.Has "policy/v1beta1")) }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: budget}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: none}}}
{{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: tools}
data: {image: "example.com/kubectl:{{ .Capabilities.KubeVersion.Version }}"}
