replicas: 1
service: {type: ClusterIP, annotations: {}}
metrics: {enabled: false}
nodeSelector: {kubernetes.io/os: linux}
resources: {requests: {cpu: 100m, memory: 64Mi}}
flags: []
