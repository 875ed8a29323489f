# Each case is one object, whose name is its own. "want" is what kubernetes_manifest
# does with it as written. With "beyond repair", fetch cannot make it converge.
#
# Once fetched and installed, each other case must be what the vendor wrote, but for these remarks:
#   differs, because  the one path that a reported rule changes, with both values as JSON, and why
#   served as         the apiVersion under which a removed one is judged
# A case that is beyond repair is never installed, and has one of these:
#   kubectl says      the words in which kubectl refuses it too, so that it has no meaning to keep
#   not judged        why its meaning is not checked, though kubectl accepts it
---
# want: reject
apiVersion: v1
kind: ResourceQuota
metadata: {name: status, namespace: vendor}
status: {}
---
# want: reject
apiVersion: v1
kind: ConfigMap
metadata: {name: no-namespace}
---
# want: reject
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: cluster-scoped, namespace: vendor}
---
# want: reject, beyond repair
# kubectl says: cannot use generate name with apply
apiVersion: v1
kind: ConfigMap
metadata: {generateName: nameless-, namespace: vendor}
---
# want: differ
apiVersion: v1
kind: PodTemplate
metadata: {name: null-in-template, namespace: vendor}
template:
  metadata: {creationTimestamp: null}
  spec:
    containers: [{name: a, image: a}]
---
# want: differ
apiVersion: v1
kind: ConfigMap
metadata: {name: null-at-top, namespace: vendor, creationTimestamp: null}
---
# want: differ
apiVersion: v1
kind: ConfigMap
metadata: {name: null-annotations, namespace: vendor, annotations: null}
---
# want: differ
apiVersion: v1
kind: PodTemplate
metadata: {name: null-list, namespace: vendor}
template:
  spec:
    containers: [{name: a, image: a, env: null}]
---
# want: fine
apiVersion: v1
kind: PodTemplate
metadata: {name: null-struct, namespace: vendor}
template:
  spec:
    containers: [{name: a, image: a, resources: null}]
---
# want: inconsistent
apiVersion: v1
kind: ConfigMap
metadata: {name: null-in-map, namespace: vendor}
data: {a: null, b: c}
---
# want: drop
apiVersion: v1
kind: ConfigMap
metadata: {name: null-label, namespace: vendor, labels: {a: null, b: c}}
---
# want: inconsistent
apiVersion: v1
kind: PodTemplate
metadata: {name: null-item, namespace: vendor}
template:
  spec:
    containers: [{name: a, image: a, args: [a, null]}]
---
# want: inconsistent
apiVersion: v1
kind: ConfigMap
metadata: {name: generation, namespace: vendor, generation: 3}
---
# want: inconsistent
apiVersion: v1
kind: ConfigMap
metadata: {name: creation-time, namespace: vendor, creationTimestamp: "2020-01-01T00:00:00Z"}
---
# want: inconsistent
apiVersion: v1
kind: ConfigMap
metadata: {name: resource-version, namespace: vendor, resourceVersion: "7"}
---
# want: reject
apiVersion: v1
kind: ConfigMap
metadata: {name: uid, namespace: vendor, uid: 0f8fad5b-d9cb-469f-a165-70867728950e}
---
# want: fine
apiVersion: v1
kind: ConfigMap
metadata: {name: empty-annotations, namespace: vendor, annotations: {}}
---
# want: inconsistent
apiVersion: v1
kind: PodTemplate
metadata: {name: cpu-fraction, namespace: vendor}
template:
  spec:
    containers: [{name: a, image: a, resources: {limits: {cpu: 0.5}}}]
---
# want: inconsistent
apiVersion: v1
kind: PodTemplate
metadata: {name: cpu-millis, namespace: vendor}
template:
  spec:
    containers: [{name: a, image: a, resources: {limits: {cpu: 1000m}}}]
---
# want: inconsistent
apiVersion: v1
kind: PodTemplate
metadata: {name: cpu-rounded, namespace: vendor}
template:
  spec:
    containers: [{name: a, image: a, resources: {limits: {cpu: 100u}}}]
---
# want: inconsistent
apiVersion: v1
kind: PodTemplate
metadata: {name: memory, namespace: vendor}
template:
  spec:
    containers: [{name: a, image: a, resources: {limits: {memory: 1024Mi}}}]
---
# want: inconsistent
apiVersion: v1
kind: PodTemplate
metadata: {name: memory-fraction, namespace: vendor}
template:
  spec:
    containers: [{name: a, image: a, resources: {limits: {memory: 0.5Ki}}}]
---
# want: fine
apiVersion: v1
kind: PodTemplate
metadata: {name: cpu-number, namespace: vendor}
template:
  spec:
    containers: [{name: a, image: a, resources: {limits: {cpu: 2}}}]
---
# want: inconsistent
apiVersion: v1
kind: PodTemplate
metadata: {name: empty-args, namespace: vendor}
template:
  spec:
    containers: [{name: a, image: a, args: []}]
---
# want: inconsistent
apiVersion: v1
kind: PodTemplate
metadata: {name: empty-selector, namespace: vendor}
template:
  spec:
    nodeSelector: {}
    containers: [{name: a, image: a}]
---
# want: inconsistent
apiVersion: v1
kind: PodTemplate
metadata: {name: empty-value, namespace: vendor}
template:
  spec:
    containers: [{name: a, image: a, env: [{name: A, value: ""}]}]
---
# want: inconsistent
apiVersion: v1
kind: PodTemplate
metadata: {name: read-only, namespace: vendor}
template:
  spec:
    volumes: [{name: v, emptyDir: {}}]
    containers: [{name: a, image: a, volumeMounts: [{name: v, mountPath: /v, readOnly: false}]}]
---
# want: inconsistent
apiVersion: v1
kind: PodTemplate
metadata: {name: zero-delay, namespace: vendor}
template:
  spec:
    containers: [{name: a, image: a, livenessProbe: {exec: {command: [a]}, initialDelaySeconds: 0, periodSeconds: 0}}]
---
# want: inconsistent
apiVersion: v1
kind: PodTemplate
metadata: {name: account-alias, namespace: vendor}
template:
  spec:
    serviceAccountName: a
    serviceAccount: b
    containers: [{name: a, image: a}]
---
# want: inconsistent
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: subject-group, namespace: vendor}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: a}
subjects: [{kind: ServiceAccount, name: a, apiGroup: ""}]
---
# want: inconsistent
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: role-group, namespace: vendor}
roleRef: {apiGroup: "", kind: Role, name: a}
---
# want: inconsistent
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: no-rules, namespace: vendor}
rules: []
---
# want: inconsistent
apiVersion: v1
kind: Service
metadata: {name: target-port, namespace: vendor}
spec: {ports: [{port: 80, targetPort: 0}]}
---
# want: inconsistent
apiVersion: v1
kind: Service
metadata: {name: affinity, namespace: vendor}
spec: {ports: [{port: 80}], sessionAffinityConfig: {clientIP: {timeoutSeconds: 5}}}
---
# want: inconsistent
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: precedence}
spec: {matchingPrecedence: 0, priorityLevelConfiguration: {name: catch-all}}
---
# want: inconsistent
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: queues}
spec:
  type: Limited
  limited: {limitResponse: {type: Queue, queuing: {queues: 0, handSize: 0, queueLengthLimit: 0}}}
---
# want: inconsistent
apiVersion: v1
kind: Secret
metadata: {name: string-data, namespace: vendor}
stringData: {a: text}
data: {b: Yg==}
---
# want: inconsistent
apiVersion: v1
kind: Secret
metadata: {name: wrapped, namespace: vendor}
data:
  a: |
    dGV4
    dA==
---
# want: inconsistent
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: time-zone, namespace: vendor}
spec: {renewTime: "2020-01-01T01:00:00.000000+01:00"}
---
# want: inconsistent
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: aggregated}
aggregationRule: {clusterRoleSelectors: [{matchLabels: {a: b}}]}
rules: []
---
# want: inconsistent
apiVersion: batch/v1
kind: Job
metadata: {name: labelled, namespace: vendor}
spec:
  template:
    metadata: {labels: {a: b}}
    spec: {restartPolicy: Never, containers: [{name: a, image: a}]}
---
# want: inconsistent
apiVersion: v1
kind: LimitRange
metadata: {name: limits, namespace: kube-public}
spec:
  limits: [{type: Container, max: {cpu: "8", memory: 8Gi}, default: {cpu: "1"}, defaultRequest: {cpu: "1"}}]
---
# want: inconsistent
apiVersion: v1
kind: Namespace
metadata: {name: finalized}
spec: {finalizers: [example.com/a]}
---
# want: inconsistent
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: protected, namespace: vendor, finalizers: [example.com/a]}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
# want: inconsistent
apiVersion: v1
kind: Pod
metadata: {name: admitted, namespace: vendor}
spec:
  tolerations: [{key: a, operator: Exists}]
  containers:
  - name: a
    image: a
    resources: {limits: {cpu: "1", memory: 1Gi}, requests: {cpu: "1"}}
---
# want: inconsistent, beyond repair
# not judged: the apply fails over the token volume that the server adds, so no install ends
apiVersion: v1
kind: Pod
metadata: {name: with-volumes, namespace: vendor}
spec:
  volumes: [{name: v, emptyDir: {}}]
  containers: [{name: a, image: a}]
---
# want: inconsistent
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: empty-ca}
webhooks:
- name: a.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {caBundle: "", service: {name: a, namespace: vendor}}
---
# want: inconsistent
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: preserves.example.com}
spec:
  group: example.com
  names: {kind: PreservesKind, plural: preserves}
  scope: Cluster
  preserveUnknownFields: false
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema: {type: object, properties: {spec: {type: object}}}
---
# want: inconsistent
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: zeros.example.com}
spec:
  group: example.com
  names: {kind: ZerosKind, plural: zeros}
  scope: Cluster
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema: {type: object, properties: {spec: {type: string, nullable: false, description: ""}}}
---
# want: inconsistent
# differs: {"path": "spec.versions[0].schema.openAPIV3Schema.properties.spec.enum", "live": "[\"a\"]", "wanted": "[\"a\",null]"}
# because: the provider cannot send a null in a list
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: nulls.example.com}
spec:
  group: example.com
  names: {kind: NullsKind, plural: nulls}
  scope: Cluster
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema: {type: object, properties: {spec: {type: string, nullable: true, enum: [a, null]}}}
---
# want: inconsistent
# differs: {"path": "spec.versions[0].schema.openAPIV3Schema.properties.spec.maximum", "live": "null", "wanted": "9223372036854776000"}
# because: the provider cannot read back a bound past 64 bits, which no integer could exceed
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: bounds.example.com}
spec:
  group: example.com
  names: {kind: BoundsKind, plural: bounds}
  scope: Cluster
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema: {type: object, properties: {spec: {type: integer, maximum: 9223372036854775807}}}
---
# want: inconsistent
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: rounded.example.com}
spec:
  group: example.com
  names: {kind: RoundedKind, plural: rounded}
  scope: Cluster
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema: {type: object, properties: {spec: {type: integer, maximum: 9007199254740993}}}
---
# want: fine
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: defaults.example.com}
spec:
  group: example.com
  names: {kind: DefaultsKind, plural: defaults}
  scope: Cluster
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema: {type: object, properties: {spec: {type: array, default: [], items: {type: number, minimum: 0.1}}}}
---
# want: fine
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: meaningful-zeros, namespace: vendor}
spec:
  replicas: 0
  selector: {matchLabels: {a: b}}
  template:
    metadata: {labels: {a: b}}
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 0
      volumes: [{name: v, emptyDir: {}}]
      containers: [{name: a, image: a, resources: {}, securityContext: {allowPrivilegeEscalation: false, runAsUser: 0}}]
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], storageClassName: "", resources: {requests: {storage: 1Gi}}}
    status: {}
---
# want: fine
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: allow-all, namespace: vendor}
spec: {podSelector: {}, egress: [{}], ingress: [{from: [{namespaceSelector: {}}]}]}
---
# want: fine
apiVersion: v1
kind: ConfigMap
metadata: {name: awkward-text, namespace: vendor}
data:
  for: "${a} %{ if } $${b} \"q\" \\ \x01"
  script: |
    cat <<EOT
      ${HOME}

    EOT
---
# want: fine, beyond repair
# kubectl says: cannot unmarshal number into Go struct field EnvVar
apiVersion: v1
kind: PodTemplate
metadata: {name: number-for-text, namespace: vendor}
template:
  spec:
    containers: [{name: a, image: a, env: [{name: A, value: 1}]}]
---
# want: reject, beyond repair
# kubectl says: unknown field "dta"
apiVersion: v1
kind: ConfigMap
metadata: {name: unknown-field, namespace: vendor}
dta: {a: b}
---
# want: drop, beyond repair
# kubectl says: unknown field "template.spec.containers[0].imagePullPolcy"
apiVersion: v1
kind: PodTemplate
metadata: {name: unknown-in-list, namespace: vendor}
template:
  spec:
    containers: [{name: a, image: a, imagePullPolcy: Never}]
---
# want: reject, beyond repair
# kubectl says: cannot unmarshal string into Go struct field Container
apiVersion: v1
kind: PodTemplate
metadata: {name: wrong-type, namespace: vendor}
template:
  spec:
    containers: [{name: a, image: a, args: text}]
---
# want: reject, beyond repair
# kubectl says: no matches for kind "Gadget" in version "example.com/v2"
apiVersion: example.com/v2
kind: Gadget
metadata: {name: unserved, namespace: vendor}
---
# want: reject, beyond repair
# kubectl says: no matches for kind "Deployment" in version "v1"
apiVersion: v1
kind: Deployment
metadata: {name: wrong-group, namespace: vendor}
---
# want: reject
# served as: batch/v1
apiVersion: batch/v1beta1
kind: CronJob
metadata: {name: removed-api, namespace: vendor}
spec:
  schedule: "@daily"
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
---
# want: fine
apiVersion: example.com/v1
kind: Gadget
metadata: {name: custom-zeros, namespace: vendor}
spec: {count: 0, ratio: 0.1, enabled: false, note: "", tags: [], free: {}}
---
# want: differ
apiVersion: example.com/v1
kind: Gadget
metadata: {name: pruned-null, namespace: vendor}
spec: {note: null, count: 1}
---
# want: differ
apiVersion: example.com/v1
kind: Gadget
metadata: {name: kept-null, namespace: vendor}
spec: {maybe: null, count: 1}
---
# want: inconsistent
apiVersion: example.com/v1
kind: Gadget
metadata: {name: open-null, namespace: vendor}
spec: {free: {a: null, b: c}}
---
# want: reject
apiVersion: example.com/v1
kind: Gadget
metadata: {name: unnamed-key, namespace: vendor}
spec: {partial: {known: a, other: b}}
---
# want: drop
apiVersion: example.com/v1
kind: Gadget
metadata: {name: unnamed-in-list, namespace: vendor}
spec: {parts: [{known: a, other: b}, {third: {deep: 1}}]}
---
# want: drop
apiVersion: example.com/v1
kind: Gadget
metadata: {name: unnamed-in-map, namespace: vendor}
spec: {byName: {x: {known: a, other: b}}}
---
# want: inconsistent
apiVersion: example.com/v1
kind: Gadget
metadata: {name: uneven-named-map, namespace: vendor}
spec: {byName: {x: {known: a, other: b}, z: {third: {deep: 1, list: [{a: b}, {c: true}]}}}}
---
# want: reject
apiVersion: example.com/v1
kind: Gadget
metadata: {name: uneven-open-map, namespace: vendor}
spec: {anything: {x: {a: 1}, z: {b: c}}}
---
# want: fine
apiVersion: example.com/v1
kind: Gadget
metadata: {name: even-open-map, namespace: vendor}
spec: {anything: {x: {a: 1}, z: {a: 2}}}
---
# want: fine
apiVersion: example.com/v1
kind: Gadget
metadata: {name: embedded, namespace: vendor}
spec: {embedded: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: b}}}
---
# want: reject, beyond repair
# kubectl says: unknown field "spec.cuont"
apiVersion: example.com/v1
kind: Gadget
metadata: {name: misspelt, namespace: vendor}
spec: {cuont: 1}
---
# want: reject, beyond repair
# kubectl says: spec.count in body must be of type integer
apiVersion: example.com/v1
kind: Gadget
metadata: {name: not-a-number, namespace: vendor}
spec: {count: three}
---
# want: reject, beyond repair
# kubectl says: spec.count in body should be less than or equal to 10
apiVersion: example.com/v1
kind: Gadget
metadata: {name: too-many, namespace: vendor}
spec: {count: 11}
---
# want: replace
apiVersion: example.com/v1
kind: Blob
metadata: {name: schemaless, namespace: vendor}
spec: {a: b}
