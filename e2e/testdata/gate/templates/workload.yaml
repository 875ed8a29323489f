apiVersion: apps/v1
kind: Deployment
metadata: {name: gate, labels: {app: gate}}
spec:
  replicas: {{ .Values.replicas }}
  selector: {matchLabels: {app: gate}}
  template:
    metadata: {labels: {app: gate}}
    spec:
      nodeSelector: {{- toYaml .Values.nodeSelector | nindent 8 }}
      containers:
      - name: gate
        image: example.com/gate:1
        args:
        - serve
        {{- range .Values.flags }}
        - --with={{ . }}
        {{- end }}
        ports:
        - {name: http, containerPort: 80}
        {{- if .Values.metrics.enabled }}
        - {name: metrics, containerPort: 9000}
        {{- end }}
        {{- with .Values.resources }}
        resources: {{- toYaml . | nindent 10 }}
        {{- end }}
{{- if gt (int .Values.replicas) 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: gate, labels: {app: gate}}
spec: {minAvailable: 1, selector: {matchLabels: {app: gate}}}
{{- end }}
