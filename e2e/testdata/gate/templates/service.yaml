apiVersion: v1
kind: Service
metadata:
  name: gate
  labels: {app: gate}
  {{- with .Values.service.annotations }}
  annotations:
    {{- range $key, $value := . }}
    {{ $key }}: {{ quote $value }}
    {{- end }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  {{- if eq .Values.service.type "NodePort" }}
  externalTrafficPolicy: Local
  {{- end }}
  selector: {app: gate}
  ports:
  - {name: http, port: 80}
  {{- if .Values.metrics.enabled }}
  - {name: metrics, port: 9000}
  {{- end }}
