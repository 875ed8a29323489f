{{- range list "kept" "scratch" }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ . }}
  {{- if eq . "kept" }}
  annotations: {helm.sh/resource-policy: keep}
  {{- end }}
spec: {accessModes: [ReadWriteOnce], storageClassName: "", resources: {requests: {storage: 1Gi}}}
{{- end }}
---
apiVersion: v1
kind: Secret
metadata:
  name: kept
  annotations: {helm.sh/resource-policy: keep}
stringData: {key: precious}
{{ include "task" (dict "name" "fill" "spec" (dict "nodeName" "some-node" "volumes" (list (dict "name" "data" "persistentVolumeClaim" (dict "claimName" "scratch"))))) }}
{{ include "task" (dict "name" "drain" "phases" "pre-delete") }}
{{ include "task" (dict "name" "sweep" "phases" "post-delete") }}
