{{- if .Release.IsUpgrade }}
{{ include "task" (dict "name" "backup" "phases" "pre-upgrade" "weight" -1) }}
{{- end }}
{{ include "task" (dict "name" "migrate" "phases" "post-install,pre-upgrade" "spec" (dict "serviceAccountName" "migrator")) }}
{{ include "task" (dict "name" "notify" "phases" "pre-upgrade,post-upgrade" "weight" 1) }}
{{ include "task" (dict "name" "greet" "phases" "pre-install,pre-upgrade" "weight" 2 "does" (ternary "hello" "again" .Release.IsInstall)) }}
{{ include "task" (dict "name" "seed" "phases" "post-install" "weight" 3) }}
{{ include "task" (dict "name" "smoke" "phases" "test") }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: migrator
  annotations: {helm.sh/hook: "post-install,pre-upgrade", helm.sh/hook-weight: "-5"}
