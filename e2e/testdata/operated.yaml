# Resources for vendors' CRDs. The tests change each "first" to "second".
apiVersion: install.istio.io/v1alpha1
kind: IstioOperator
metadata: {name: mesh, namespace: vendor}
spec:
  profile: first
  components:
    pilot: {enabled: true}
    ingressGateways: [{name: edge, enabled: true}]
---
apiVersion: crd.k8s.amazonaws.com/v1alpha1
kind: ENIConfig
metadata: {name: zone-a}
spec:
  subnet: first
  securityGroups: [sg-1]
---
apiVersion: longhorn.io/v1beta1
kind: Volume
metadata: {name: data, namespace: vendor}
spec:
  frontend: first
  numberOfReplicas: 3
---
apiVersion: kubernetes-client.io/v1
kind: ExternalSecret
metadata: {name: login, namespace: vendor}
spec:
  backendType: secretsManager
  data: [{key: login, name: password}]
  template:
    type: first
---
apiVersion: kubevirt.io/v1alpha3
kind: VirtualMachine
metadata: {name: guest, namespace: vendor}
spec:
  running: false
  template:
    spec:
      hostname: first
---
apiVersion: kafka.strimzi.io/v1beta1
kind: KafkaUser
metadata: {name: reader, namespace: vendor}
spec:
  authentication: {type: tls}
  template:
    secret:
      metadata:
        labels: {team: first}
