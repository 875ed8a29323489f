apiVersion: v1
kind: ConfigMap
metadata: {name: release}
data: {number: {{ .Values.global.release | quote }}}
