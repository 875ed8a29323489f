apiVersion: example.com/v1
kind: Widget
metadata:
  name: main
  namespace: widgets
spec:
  size: 3
