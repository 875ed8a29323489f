{{- define "password" -}}
{{- $data := (lookup "v1" "Secret" .context.Release.Namespace "db").data -}}
{{- if and $data (hasKey $data .key) -}}
{{- index $data .key | quote -}}
{{- else -}}
{{- .made | b64enc | quote -}}
{{- end -}}
{{- end -}}
