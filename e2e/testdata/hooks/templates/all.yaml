apiVersion: v1
kind: ConfigMap
metadata: {name: app}
data: {tag: {{ .Values.tag | quote }}}
---
apiVersion: v1
kind: ServiceAccount
{{ include "metadata" (dict "name" "worker" "phases" "pre-install,pre-upgrade" "weight" -1) }}
---
apiVersion: v1
kind: Pod
{{ include "metadata" (dict "name" "verify" "phases" "post-install,post-upgrade") }}
spec: {{ include "pod" dict }}
{{ include "job" (dict "name" "migrate" "phases" "pre-install,pre-upgrade" "weight" -1) }}
{{ include "job" (dict "name" "init" "phases" "pre-install" "weight" 10 "tag" .Values.tag) }}
{{ include "job" (dict "name" "backup" "phases" "pre-upgrade" "tag" .Values.tag) }}
{{- if .Values.seed }}
{{ include "job" (dict "name" "seed" "phases" "pre-install" "weight" 20) }}
{{- end }}
