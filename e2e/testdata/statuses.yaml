apiVersion: example.com/v1
kind: Gadget
metadata: {name: subresource, namespace: default}
spec: {count: 1}
status: {note: "it's $(text) ${too}"}
---
apiVersion: example.com/v1
kind: Blob
metadata: {name: schemaless, namespace: default}
spec: {a: b}
status: {note: "it's $(text) ${too}"}
