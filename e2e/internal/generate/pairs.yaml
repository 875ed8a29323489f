# Templates of objects. Every choice is made for the old release, and sometimes made anew for the new one.
#
#   key~: VALUE      the key may be absent
#   {$one: [A, B]}   one of the alternatives
#   {$some: [A, B]}  a list of at least one of the items, in any order
#   {$fixed: VALUE}  the same in both releases, for a field whose change is rightly refused
#   $mix: MAP        the map's entries, in the map around it, whose own keys win
#   $name, $nodePort the object's own name, and a node port that no other object has
parts:
- &metadata {name: $name, labels~: {tier: {$one: [web, db]}}, annotations~: {example.com/note: {$one: [a, b]}}}
- &limited {name: $name, namespace: limited} # away from the workloads, whose pods it could refuse
- &selector
  $one:
  - {matchLabels: {app: $name}}
  - {matchExpressions: {$some: [{key: tier, operator: In, values: {$some: [web, db]}}, {key: app, operator: Exists}]}}
- &handler
  $one:
  - httpGet: {port: {$one: [8080, http]}, path~: /healthz, scheme~: HTTPS}
  - tcpSocket: {port: 8080}
  - exec: {command: [check]}
  - grpc: {port: 9000, service~: health}
- &probe {$mix: *handler, periodSeconds~: 5, timeoutSeconds~: 3, initialDelaySeconds~: {$one: [0, 10]}}
- &source
  $one:
  - value: {$one: [a, b, ""]}
  - valueFrom: {fieldRef: {fieldPath: {$one: [metadata.name, status.podIP]}}}
  - valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor~: 1m}}
  - valueFrom: {secretKeyRef: {name: keys, key: a, optional~: true}}
  - valueFrom: {configMapKeyRef: {name: settings, key: a}}
- &basics
  image: {$one: [app, "app:1", "app:2", "app:latest", "example.com:5000/app"]}
  imagePullPolicy~: {$one: [Always, Never]}
  args~: {$some: [--a, --b, --c]}
  env~: {$some: [{name: A, $mix: *source}, {name: B, $mix: *source}, {name: C, $mix: *source}]}
  resources~: {limits~: {cpu: {$one: [1, 500m]}}, requests~: {memory: {$one: [64Mi, 1024Mi]}}}
- &container
  <<: *basics
  envFrom~: {$some: [{configMapRef: {name: settings}}, {secretRef: {name: keys}, prefix~: X_}]}
  ports~: {$some: [{containerPort: 8080, name~: http}, {containerPort: 53, protocol: UDP}, {containerPort: 53}, {containerPort: 9000}]}
  livenessProbe~: *probe
  readinessProbe~: *probe
  lifecycle~: {preStop: {$one: [{httpGet: {port: 8080}}, {exec: {command: [stop]}}]}}
  securityContext~: {runAsUser~: 1000, allowPrivilegeEscalation: false}
  terminationMessagePolicy~: FallbackToLogsOnError
- &downward {$some: [{path: name, fieldRef: {fieldPath: metadata.name}}, {path: cpu, resourceFieldRef: {containerName: a, resource: limits.cpu}}]}
- &volume
  $one:
  - {}
  - emptyDir: {medium~: Memory}
  - configMap: {name: settings, defaultMode~: 256, items~: {$some: [{key: a, path: a}, {key: b, path: b, mode~: 256}]}}
  - secret: {secretName: keys, optional~: true}
  - hostPath: {path: /var/data, type~: Directory}
  - persistentVolumeClaim: {claimName: data}
  - downwardAPI: {items: *downward}
  - projected: {sources: {$some: [{serviceAccountToken: {path: token, expirationSeconds~: 600}}, {configMap: {name: settings}}, {downwardAPI: {items: *downward}}]}}
  - ephemeral: {volumeClaimTemplate: {spec: &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}
- &pod
  containers: {$some: [{name: a, $mix: *container}, {name: b, $mix: *container}]}
  initContainers~: {$some: [{name: prepare, $mix: *basics}, {name: migrate, $mix: *basics}]}
  volumes~: {$some: [{name: first, $mix: *volume}, {name: second, $mix: *volume}, {name: third, $mix: *volume}]}
  tolerations~: {$some: [{operator: Exists}, {key: a, value: b, effect: NoSchedule}, {key: c, operator: Exists, effect: NoExecute, tolerationSeconds: 5}]}
  nodeSelector~: {disk: {$one: [ssd, hdd]}}
  securityContext~: {fsGroup: 2000}
  dnsPolicy~: Default
  terminationGracePeriodSeconds~: {$one: [0, 60]}
  $mix~: {$one: [{serviceAccountName: default}, {serviceAccount: default}]}
- &podMetadata {labels: {app: $name, part: main}, annotations~: {example.com/config: {$one: [a, b]}}}
- &workload
  selector: {matchLabels: {app: $name, part~: main}}
  template: {metadata: *podMetadata, spec: *pod}
  minReadySeconds~: 5
- &job
  template: {metadata~: *podMetadata, spec: {$mix: *pod, restartPolicy: {$one: [Never, OnFailure]}}}
  backoffLimit~: 2
  ttlSecondsAfterFinished~: 600
  $mix~: {$one: [{parallelism: 1}, {completions: 2}, {completions: 2, completionMode: Indexed}, {suspend: true}]}
- &target {$one: [null, 8000, web]}
- &servicePorts
  $some:
  - &http {name: http, port: 80, targetPort: *target}
  - &https {name: https, port: 443, targetPort: *target}
  - &metrics {name: metrics, port: 9090}
  - &dns {name: dns, port: 53, protocol: UDP}
- &nodePorts {$some: [*http, *https, *metrics, *dns, {name: fixed, port: 7000, nodePort~: $nodePort}]}
- &routed
  selector~: {app: $name}
  internalTrafficPolicy~: Local
  $mix~: {sessionAffinity: ClientIP, sessionAffinityConfig~: {clientIP: {timeoutSeconds: 60}}}
- &backend {$one: [{service: {name: web, port: {$one: [{number: 80}, {name: http}]}}}, {resource: {apiGroup: example.com, kind: Bucket, name: files}}]}
- &paths {paths: {$some: [{path: /, pathType: Prefix, backend: *backend}, {path: /api, pathType: {$one: [Exact, Prefix]}, backend: *backend}]}}
- &peers {$some: [{podSelector: {}}, {namespaceSelector: *selector, podSelector~: *selector}, {ipBlock: {cidr: 192.0.2.0/24, except~: [192.0.2.0/28]}}]}
- &policyPorts {$some: [{port: 80}, {port: 53, protocol: UDP}, {port: 8000, endPort: 8100}, {port: http}]}
- &average {type: AverageValue, averageValue: {$one: ["10", 500m]}}
- &usage {$one: [*average, {type: Utilization, averageUtilization: 60}]}
- &scaling {stabilizationWindowSeconds~: 60, selectPolicy~: Min, policies~: {$some: [{type: Pods, value: 1, periodSeconds: 30}, {type: Percent, value: 10, periodSeconds: 60}]}}
- &rules
  $some:
  - {apiGroups: [""], resources: {$some: [pods, secrets]}, verbs: {$some: [get, list, watch]}}
  - {apiGroups: [apps], resources: [deployments], resourceNames~: [web], verbs: [update]}
  - {apiGroups: [batch], resources: [jobs], verbs: [create]}
- &subject {$one: [{kind: User}, {kind: Group}, {kind: ServiceAccount, namespace: vendor, apiGroup~: ""}]}
- &subjects {$some: [{name: a, $mix: *subject}, {name: b, $mix: *subject}, {name: c, $mix: *subject}]}
- &webhook
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {$one: [{url: "https://127.0.0.1/hook"}, {service: {name: hook, namespace: vendor, path~: /check, port~: 8443}}]}
  rules~:
    $some:
    - {apiGroups: [example.com], apiVersions: [v1], operations: {$some: [CREATE, UPDATE]}, resources: [widgets]}
    - {apiGroups: [example.com], apiVersions: [v1], operations: [DELETE], resources: [gadgets], scope~: Namespaced}
  failurePolicy~: Ignore
  timeoutSeconds~: 5
  namespaceSelector~: *selector
- &mutating {$mix: *webhook, reinvocationPolicy~: IfNeeded}

# The kinds with the most defaults come up more than once.
templates:
- &deployment
  apiVersion: apps/v1
  kind: Deployment
  metadata: *metadata
  spec:
    $mix: *workload
    replicas~: {$one: [0, 1, 2]}
    revisionHistoryLimit~: 2
    strategy~: {$one: [{type: Recreate}, {type: RollingUpdate}, {rollingUpdate: {maxSurge: {$one: [1, 50%]}, maxUnavailable~: 0}}]}
- &service
  apiVersion: v1
  kind: Service
  metadata: *metadata
  spec:
    $one:
    - {$mix: *routed, ports: *servicePorts, type~: ClusterIP, externalIPs~: [192.0.2.1]}
    - {$mix: *routed, ports: *nodePorts, type: NodePort, externalTrafficPolicy~: Local}
    - {$mix: *routed, ports: *nodePorts, type: LoadBalancer, externalTrafficPolicy~: Local, allocateLoadBalancerNodePorts~: false}
    - {type: ExternalName, externalName: {$one: [a.example.com, b.example.com]}, ports~: *servicePorts}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: *metadata
  spec:
    $mix: *workload
    updateStrategy~: {$one: [{type: OnDelete}, {type: RollingUpdate}, {rollingUpdate: {maxUnavailable: 10%}}, {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}]}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: *metadata
  spec:
    $mix: *workload
    selector: {matchLabels: {app: $name}}
    serviceName: $name
    replicas~: {$one: [0, 1]}
    podManagementPolicy: {$fixed: {$one: [null, Parallel]}}
    volumeClaimTemplates: {$fixed: {$one: [null, [{metadata: {name: data}, spec: *claim}]]}}
    persistentVolumeClaimRetentionPolicy~: {whenScaled: Delete}
    updateStrategy~: {$one: [{type: OnDelete}, {type: RollingUpdate}, {rollingUpdate: {partition: 1}}]}
- {apiVersion: batch/v1, kind: Job, metadata: *metadata, spec: *job}
- apiVersion: batch/v1
  kind: CronJob
  metadata: *metadata
  spec: {schedule: {$one: ["0 0 29 2 *", "0 1 29 2 *"]}, concurrencyPolicy~: Forbid, suspend~: true, failedJobsHistoryLimit~: 0, jobTemplate: {spec: *job}}
- apiVersion: v1
  kind: Service
  metadata: *metadata
  spec: {$mix: *routed, ports: *nodePorts, type: {$one: [NodePort, LoadBalancer]}, externalTrafficPolicy~: Local}
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: *metadata
  spec:
    ingressClassName~: public
    defaultBackend~: *backend
    tls~: {$some: [{hosts: [a.example.com], secretName~: a}, {secretName: b}]}
    rules: {$some: [{host: a.example.com, http: *paths}, {host: b.example.com, http~: *paths}, {http: *paths}]}
- apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata: *metadata
  spec:
    podSelector: {$one: [{}, *selector]}
    policyTypes~: {$some: [Ingress, Egress]}
    ingress~: {$some: [{from: *peers, ports~: *policyPorts}, {ports: *policyPorts}, {}]}
    egress~: {$some: [{to: *peers, ports~: *policyPorts}, {ports: *policyPorts}, {}]}
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: *metadata
  spec:
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: $name}
    minReplicas~: 2
    maxReplicas: {$one: [3, 5]}
    behavior~: {scaleUp~: *scaling, scaleDown~: *scaling}
    metrics~:
      $some:
      - {type: Resource, resource: {name: {$one: [cpu, memory]}, target: *usage}}
      - {type: ContainerResource, containerResource: {name: cpu, container: a, target: *usage}}
      - $one:
        - {type: Pods, pods: {metric: {name: requests}, target: *average}}
        - {type: External, external: {metric: {name: queue, selector~: *selector}, target: *average}}
        - {type: Object, object: {describedObject: {apiVersion: v1, kind: Service, name: web}, metric: {name: hits}, target: {type: Value, value: 1k}}}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: *metadata
  spec: {selector: {matchLabels: {app: $name}}, unhealthyPodEvictionPolicy~: AlwaysAllow, $mix: {$one: [{minAvailable: {$one: [1, 50%]}}, {maxUnavailable: {$one: [0, 10%]}}]}}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: *metadata, rules: *rules}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata: *metadata
  roleRef: {kind: {$one: [Role, ClusterRole]}, name: {$one: [reader, writer]}, apiGroup~: rbac.authorization.k8s.io}
  subjects: *subjects
- {apiVersion: v1, kind: ConfigMap, metadata: *metadata, data~: {a: {$one: [one, two, ""]}, b~: text}, binaryData~: {c: AAEC}}
- apiVersion: v1
  kind: Secret
  metadata: *metadata
  type: {$fixed: {$one: [null, example.com/key]}}
  data~: {a: {$one: [YQ==, Yg==]}}
  stringData~: {b: {$one: [one, two]}}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata: *metadata
  webhooks: {$some: [{name: a.example.com, $mix: *webhook}, {name: b.example.com, $mix: *webhook}, {name: c.example.com, $mix: *webhook}]}
- apiVersion: admissionregistration.k8s.io/v1
  kind: MutatingWebhookConfiguration
  metadata: *metadata
  webhooks: {$some: [{name: a.example.com, $mix: *mutating}, {name: b.example.com, $mix: *mutating}]}
- apiVersion: v1
  kind: LimitRange
  metadata: *limited
  spec:
    limits:
      $some:
      - {type: Container, max~: {cpu: {$one: ["2", "4"]}}, min~: {memory: 16Mi}, default~: {cpu: "1"}, defaultRequest~: {cpu: 100m}}
      - {type: Pod, max: {memory: {$one: [1Gi, 2Gi]}}}
      - {type: PersistentVolumeClaim, min: {storage: 1Gi}}
- *deployment
- *service
- {apiVersion: v1, kind: ResourceQuota, metadata: *limited, spec: {hard: {pods: {$one: ["5", "10"]}, requests.cpu~: 1000m}}}
- {apiVersion: v1, kind: Service, metadata: *metadata, spec: {$mix: *routed, clusterIP: None, ports~: *servicePorts, publishNotReadyAddresses~: true}}
- {apiVersion: v1, kind: ServiceAccount, metadata: *metadata, automountServiceAccountToken~: false, imagePullSecrets~: {$some: [{name: a}, {name: b}]}}
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: *metadata
  provisioner: {$one: [example.com/a, example.com/b]}
  parameters~: {speed: {$one: [fast, slow]}}
  reclaimPolicy~: Retain
  volumeBindingMode~: WaitForFirstConsumer
  allowVolumeExpansion~: true
- apiVersion: storage.k8s.io/v1
  kind: CSIDriver
  metadata: *metadata
  spec: {attachRequired~: false, podInfoOnMount~: true, fsGroupPolicy~: File, volumeLifecycleModes~: {$some: [Persistent, Ephemeral]}}
