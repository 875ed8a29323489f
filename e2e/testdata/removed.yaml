# One object for each conversion that changes more than the apiVersion.
apiVersion: extensions/v1beta1
kind: Deployment
metadata: {name: old}
spec:
  rollbackTo: {revision: 1}
  template:
    metadata: {labels: {app: old}}
    spec: {containers: [{name: a, image: a}]}
---
apiVersion: extensions/v1beta1
kind: DaemonSet
metadata: {name: old}
spec:
  template:
    metadata: {labels: {app: old}}
    spec: {containers: [{name: a, image: a}]}
---
apiVersion: extensions/v1beta1
kind: Ingress
metadata: {name: old}
spec:
  backend: {serviceName: a, servicePort: 80}
  rules: [{http: {paths: [{path: /, backend: {serviceName: a, servicePort: http}}]}}]
---
apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata: {name: old}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: old}
  maxReplicas: 3
  metrics:
  - {type: Resource, resource: {name: cpu, targetAverageUtilization: 50}}
  - {type: Pods, pods: {metricName: load, targetAverageValue: 1000m}}
  - {type: Object, object: {metricName: hits, target: {kind: Service, name: a}, targetValue: 2k}}
  - {type: External, external: {metricName: queue, metricSelector: {matchLabels: {a: b}}, targetValue: 5}}
---
apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata: {name: old}
spec: {minAvailable: 1, selector: {}}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingWebhookConfiguration
metadata: {name: old}
webhooks:
- name: a.example.com
  sideEffects: None
  clientConfig: {caBundle: Cg==, service: {name: a, namespace: default}}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1beta1
kind: PriorityLevelConfiguration
metadata: {name: old}
spec:
  type: Limited
  limited: {assuredConcurrencyShares: 7, limitResponse: {type: Reject}}
---
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata: {name: hooks.example.com}
spec:
  group: example.com
  names: {kind: Hook, plural: hooks}
  preserveUnknownFields: false
  conversion:
    strategy: Webhook
    webhookClientConfig: {caBundle: Cg==, service: {name: a, namespace: default}}
  versions:
  - name: v1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, properties: {spec: {type: string}}}}
    additionalPrinterColumns: [{name: Spec, type: string, JSONPath: .spec}]
  - name: v2
    served: false
    storage: false
    schema: {openAPIV3Schema: {type: object}}
---
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata: {name: relics.old.k8s.io}
spec:
  group: old.k8s.io
  version: v1
  names: {kind: Relic, plural: relics}
  subresources: {status: {}}
  validation:
    openAPIV3Schema:
      properties:
        kind: {}
        metadata: {properties: {name: {maxLength: 20}, labels: {type: object}}}
        spec:
          required: [port]
          oneOf: [{required: [port]}, {required: [socket], properties: {socket: {minLength: 1}}}]
          properties:
            port: {anyOf: [{type: string}, {type: integer}]}
            either: {oneOf: [{type: boolean}, {type: array}]}
            list: {type: array}
            unique: {type: array, uniqueItems: true, items: {type: string}}
            entries: {items: {properties: {name: {type: string}}}}
            labels: {type: object, additionalProperties: true}
            anything: {description: Any value.}
