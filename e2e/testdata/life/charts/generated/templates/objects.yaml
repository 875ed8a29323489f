{{- $found := lookup "v1" "Secret" .Release.Namespace "keys" }}
{{- if and .Release.IsUpgrade (not $found) }}{{ fail "give the current keys" }}{{ end }}
{{- $old := dig "data" "keys.yaml" "" $found | b64dec | fromYaml }}
apiVersion: v1
kind: Secret
metadata: {name: keys}
stringData:
  keys.yaml: |
    {{- range ternary (list "signing" "signup") (list "form" "signing" "signup") (eq (int .Values.global.release) 1) }}
    {{ . }}: {{ get $old . | default (randAlphaNum 24) | quote }}
    {{- end }}
{{ include "server" (dict "name" "restarted" "token" (randAlphaNum 6)) }}
{{ include "server" (dict "name" "rehashed" "token" (uuidv4 | sha256sum)) }}
{{ include "server" (dict "name" "steady") }}
