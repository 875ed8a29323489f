{{- define "task" }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .name }}
  {{- with .phases }}
  annotations:
    helm.sh/hook: {{ . }}
    helm.sh/hook-weight: {{ $.weight | default 0 | quote }}
    argocd.argoproj.io/hook: PreSync
  {{- end }}
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: example.com/task, args: [{{ .does | default .name }}]}]
      {{- with .spec }}{{ toYaml . | nindent 6 }}{{ end }}
{{- end }}

{{- define "server" }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ .name }}}
spec:
  {{- with .replicas }}
  replicas: {{ . }}
  {{- end }}
  selector: {matchLabels: {app: {{ .name }}}}
  template:
    metadata:
      labels: {app: {{ .name }}}
      {{- with .token }}
      annotations: {token: {{ . | quote }}}
      {{- end }}
    spec:
      containers: [{name: main, image: "example.com/server:{{ .tag | default 1 }}", args: {{ .args | default (list "serve") | toJson }}}]
{{- end }}
