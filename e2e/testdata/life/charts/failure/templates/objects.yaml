{{ include "task" (dict "name" "convert" "phases" "pre-install,pre-upgrade" "does" (ternary "fail" "convert" .Values.global.fail)) }}
{{ include "server" (dict "name" (printf "web-%v" .Values.global.release)) }}
{{ include "server" (dict "name" "worker" "tag" .Values.global.release) }}
