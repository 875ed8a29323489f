{{- if .Release.IsInstall }}
{{ include "task" (dict "name" "first-password") }}
{{- end }}
{{- if gt .Release.Revision 1 }}
---
apiVersion: v1
kind: Secret
metadata: {name: upgraded}
stringData: {since: second}
{{- end }}
---
apiVersion: v1
kind: Secret
metadata: {name: state}
stringData: {cluster: {{ ternary "existing" "new" .Release.IsUpgrade }}}
{{ include "server" (dict "name" "member" "args" (ternary (list "bootstrap") (list "join" "peers") .Release.IsInstall)) }}
{{ include "server" (dict "name" "scaled" "replicas" (ternary 2 0 .Release.IsInstall)) }}
