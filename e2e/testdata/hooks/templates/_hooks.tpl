{{- define "metadata" -}}
metadata:
  name: {{ .name }}
  annotations:
    helm.sh/hook: {{ .phases }}
    helm.sh/hook-weight: {{ .weight | default 0 | quote }}
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
{{- end }}

{{- define "pod" -}}
{restartPolicy: Never, serviceAccountName: worker, containers: [{name: main, image: "example.com/task:{{ .tag | default 1 }}"}]}
{{- end }}

{{- define "job" }}
---
apiVersion: batch/v1
kind: Job
{{ include "metadata" . }}
spec:
  template:
    {{- if eq (toString .tag) "2" }}
    metadata: {labels: {added: later}}
    {{- end }}
    spec: {{ include "pod" . }}
{{- end }}
