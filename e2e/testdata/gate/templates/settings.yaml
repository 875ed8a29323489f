apiVersion: v1
kind: ConfigMap
metadata: {name: gate, labels: {app: gate}}
data:
  mode: serve
  {{- if .Values.metrics.enabled }}
  metrics: "on"
  {{- end }}
---
apiVersion: v1
kind: Secret
metadata: {name: gate, labels: {app: gate}}
data:
  user: Z2F0ZQ==
  {{- if .Values.metrics.enabled }}
  scraper: bWV0cmljcw==
  {{- end }}
