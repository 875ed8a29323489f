# An object for each API that has a successor, and one more for each default or field that a move must mind.
parts:
- &template {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: "app:1"}]}}
- &bare {template: *template}
- &selected {selector: {matchLabels: {app: a}}, template: *template}
- &rolling {template: *template, updateStrategy: {type: RollingUpdate}}
- &cron {schedule: "@daily", jobTemplate: {spec: {template: *template}}}
- &backend {serviceName: a, servicePort: http}
- &ingress
  backend: {serviceName: a, servicePort: 80}
  tls: [{hosts: [example.com], secretName: a}]
  rules: [{host: example.com, http: {paths: [{backend: *backend}, {path: /a, pathType: Exact, backend: {resource: {kind: Bucket, name: a}}}]}}]
- &webhooks
  - {name: a.example.com, sideEffects: None, clientConfig: {service: {name: a, namespace: a}}, rules: [&rule {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}
  - {name: b.example.com, sideEffects: NoneOnDryRun, failurePolicy: Fail, matchPolicy: Equivalent, timeoutSeconds: 1, admissionReviewVersions: [v1], clientConfig: {url: "https://example.com"}}
- &subjects [{kind: User, name: a}, {kind: Group, name: a}, {kind: ServiceAccount, name: a, namespace: a}]
- &rules [{apiGroups: [""], resources: [pods], verbs: [get]}]
- &target {apiVersion: apps/v1, kind: Deployment, name: a}
- &scaled {scaleTargetRef: *target, maxReplicas: 3}
- &labels {matchLabels: {a: b}}
- &alpha
  autoscaling.alpha.kubernetes.io/behavior: >-
    {"ScaleUp": {"StabilizationWindowSeconds": 5, "SelectPolicy": "Min", "Policies": [{"Type": "Pods", "Value": 2, "PeriodSeconds": 30}]},
    "scaleDown": {"stabilizationWindowSeconds": null, "selectPolicy": "Disabled", "policies": [{"type": "Percent", "value": 9, "periodSeconds": 60}]}}
  autoscaling.alpha.kubernetes.io/metrics: '[{"type": "Pods", "pods": {"metricName": "a", "targetAverageValue": "1"}}]'
  autoscaling.alpha.kubernetes.io/conditions: '[]'
  autoscaling.alpha.kubernetes.io/current-metrics: '[]'
  autoscaling.alpha.kubernetes.io/other: kept
- &flow {priorityLevelConfiguration: {name: a}, rules: [{subjects: [{kind: User, user: {name: a}}], nonResourceRules: [{verbs: [get], nonResourceURLs: [/a]}]}]}
- &queue {type: Queue, queuing: {}}
- &device {deviceClassName: a, selectors: [{cel: {expression: "true"}}], tolerations: [{key: a}]}
- &either {name: either, firstAvailable: [{name: a, <<: *device}]}
- &flat {devices: {requests: [{name: one, <<: *device}, {name: all, deviceClassName: a, allocationMode: All, adminAccess: true}, {name: two, deviceClassName: a, count: 2}, *either]}}
- &exact {devices: {requests: [{name: one, exactly: *device}, *either]}}
- &offer {attributes: {model: {string: a}}, capacity: {memory: {value: 1Gi}}, taints: [{key: a, effect: NoSchedule, timeAdded: "2025-01-01T00:00:00Z"}]}
- &slice {driver: example.com, allNodes: true, pool: {name: a, generation: 1, resourceSliceCount: 1}}

objects:
- {apiVersion: extensions/v1beta1, kind: Deployment, spec: *bare}
- {apiVersion: extensions/v1beta1, kind: Deployment, metadata: {labels: {own: a}}, spec: {<<: *selected, strategy: {type: Recreate}, revisionHistoryLimit: 0}}
- {apiVersion: extensions/v1beta1, kind: Deployment, spec: {<<: *bare, strategy: {rollingUpdate: {maxUnavailable: 0}}}}
- {apiVersion: extensions/v1beta1, kind: DaemonSet, spec: *bare}
- {apiVersion: extensions/v1beta1, kind: DaemonSet, spec: *rolling}
- {apiVersion: extensions/v1beta1, kind: ReplicaSet, spec: *bare}
- {apiVersion: extensions/v1beta1, kind: NetworkPolicy, metadata: {name: old}, spec: {podSelector: {}, ingress: [{ports: [{port: 80}]}], egress: [{to: [{ipBlock: {cidr: 192.0.2.0/24}}]}]}}
- {apiVersion: extensions/v1beta1, kind: PodSecurityPolicy, spec: {seLinux: &any {rule: RunAsAny}, runAsUser: *any, supplementalGroups: *any, fsGroup: *any}}
- {apiVersion: extensions/v1beta1, kind: Ingress, spec: *ingress}
- {apiVersion: networking.k8s.io/v1beta1, kind: Ingress, spec: *ingress}
- {apiVersion: networking.k8s.io/v1beta1, kind: IngressClass, spec: {controller: example.com/a, parameters: {kind: Settings, name: a, scope: Cluster}}}
- {apiVersion: networking.k8s.io/v1beta1, kind: IPAddress, spec: {parentRef: {resource: services, name: a}}}
- {apiVersion: networking.k8s.io/v1beta1, kind: ServiceCIDR, spec: {cidrs: [192.0.2.0/24]}}
- {apiVersion: apps/v1beta1, kind: ControllerRevision, revision: 1, data: {a: b}}
- {apiVersion: apps/v1beta1, kind: Deployment, spec: *bare}
- {apiVersion: apps/v1beta1, kind: StatefulSet, spec: *bare}
- {apiVersion: apps/v1beta1, kind: StatefulSet, spec: *rolling}
- {apiVersion: apps/v1beta2, kind: ControllerRevision, revision: 1, data: {a: b}}
- {apiVersion: apps/v1beta2, kind: DaemonSet, spec: *selected}
- {apiVersion: apps/v1beta2, kind: Deployment, spec: *selected}
- {apiVersion: apps/v1beta2, kind: ReplicaSet, spec: *selected}
- {apiVersion: apps/v1beta2, kind: StatefulSet, spec: *selected}
- {apiVersion: batch/v2alpha1, kind: CronJob, metadata: {name: unlimited}, spec: *cron}
- {apiVersion: batch/v2alpha1, kind: CronJob, spec: {<<: *cron, successfulJobsHistoryLimit: 0, failedJobsHistoryLimit: 5}}
- {apiVersion: batch/v1beta1, kind: CronJob, spec: *cron}
- {apiVersion: admissionregistration.k8s.io/v1beta1, kind: MutatingWebhookConfiguration, webhooks: *webhooks}
- {apiVersion: admissionregistration.k8s.io/v1beta1, kind: ValidatingWebhookConfiguration, webhooks: *webhooks}
- {apiVersion: admissionregistration.k8s.io/v1beta1, kind: ValidatingAdmissionPolicy, spec: {matchConstraints: {resourceRules: [*rule]}, validations: [{expression: "true"}]}}
- {apiVersion: admissionregistration.k8s.io/v1beta1, kind: ValidatingAdmissionPolicyBinding, spec: {policyName: a, validationActions: [Deny], matchResources: {}, paramRef: {name: a, parameterNotFoundAction: Deny}}}
- {apiVersion: coordination.k8s.io/v1beta1, kind: Lease, spec: {holderIdentity: a}}
- {apiVersion: rbac.authorization.k8s.io/v1beta1, kind: ClusterRole, rules: *rules}
- {apiVersion: rbac.authorization.k8s.io/v1beta1, kind: Role, rules: *rules}
- {apiVersion: rbac.authorization.k8s.io/v1beta1, kind: ClusterRoleBinding, roleRef: {kind: ClusterRole, name: a}, subjects: *subjects}
- {apiVersion: rbac.authorization.k8s.io/v1beta1, kind: RoleBinding, roleRef: {kind: Role, name: a}, subjects: *subjects}
- {apiVersion: scheduling.k8s.io/v1alpha1, kind: PriorityClass, value: 1}
- {apiVersion: scheduling.k8s.io/v1beta1, kind: PriorityClass, value: 1}
- {apiVersion: storage.k8s.io/v1beta1, kind: CSIDriver, spec: {}}
- {apiVersion: storage.k8s.io/v1beta1, kind: CSINode, spec: {drivers: [{name: example.com, nodeID: a}]}}
- {apiVersion: storage.k8s.io/v1beta1, kind: CSIStorageCapacity, storageClassName: a, capacity: 1Gi}
- {apiVersion: storage.k8s.io/v1beta1, kind: StorageClass, provisioner: example.com/a}
- {apiVersion: storage.k8s.io/v1beta1, kind: VolumeAttachment, spec: {attacher: a, nodeName: a, source: {persistentVolumeName: a}}}
- {apiVersion: storage.k8s.io/v1beta1, kind: VolumeAttributesClass, driverName: example.com, parameters: {a: b}}
- {apiVersion: node.k8s.io/v1beta1, kind: RuntimeClass, handler: a, overhead: {podFixed: {cpu: "1"}}}
- {apiVersion: policy/v1beta1, kind: PodDisruptionBudget, spec: {minAvailable: 1, selector: *labels}}
- {apiVersion: policy/v1beta1, kind: PodDisruptionBudget, metadata: {name: no-pods}, spec: {minAvailable: 1, selector: {}}}
- {apiVersion: autoscaling/v2beta1, kind: HorizontalPodAutoscaler, metadata: {annotations: *alpha}, spec: *scaled}
- {apiVersion: autoscaling/v2beta2, kind: HorizontalPodAutoscaler, metadata: {annotations: *alpha}, spec: *scaled}
- {apiVersion: autoscaling/v2beta2, kind: HorizontalPodAutoscaler, spec: {<<: *scaled, behavior: {scaleDown: {stabilizationWindowSeconds: 1}}}}
- apiVersion: autoscaling/v2beta1
  kind: HorizontalPodAutoscaler
  metadata: {name: metrics}
  spec:
    <<: *scaled
    metrics:
    - {type: Resource, resource: {name: cpu, targetAverageUtilization: 50}}
    - {type: Resource, resource: {name: memory, targetAverageValue: 1Gi}}
    - {type: ContainerResource, containerResource: {name: cpu, container: a, targetAverageUtilization: 50}}
    - {type: Pods, pods: {metricName: a, selector: *labels, targetAverageValue: "1"}}
    - {type: Object, object: {metricName: a, target: *target, selector: *labels, targetValue: 2k}}
    - {type: Object, object: {metricName: a, target: *target, targetValue: 2k, averageValue: "3"}}
    - {type: External, external: {metricName: a, metricSelector: *labels, targetValue: "5"}}
    - {type: External, external: {metricName: a, targetAverageValue: "5"}}
- {apiVersion: flowcontrol.apiserver.k8s.io/v1beta1, kind: FlowSchema, spec: *flow}
- {apiVersion: flowcontrol.apiserver.k8s.io/v1beta2, kind: FlowSchema, spec: *flow}
- {apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, kind: FlowSchema, spec: *flow}
- {apiVersion: flowcontrol.apiserver.k8s.io/v1beta1, kind: PriorityLevelConfiguration, spec: {type: Limited, limited: {assuredConcurrencyShares: 7, limitResponse: *queue}}}
- {apiVersion: flowcontrol.apiserver.k8s.io/v1beta2, kind: PriorityLevelConfiguration, spec: {type: Limited, limited: {assuredConcurrencyShares: 0, limitResponse: *queue}}}
- {apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, kind: PriorityLevelConfiguration, spec: &zero {type: Limited, limited: {nominalConcurrencyShares: 0, limitResponse: *queue}}}
- {apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, kind: PriorityLevelConfiguration, metadata: &preserved {annotations: {flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares: ""}}, spec: *zero}
- {apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, kind: PriorityLevelConfiguration, metadata: *preserved, spec: {type: Limited, limited: {limitResponse: *queue}}}
- {apiVersion: resource.k8s.io/v1beta1, kind: DeviceClass, spec: &class {selectors: [{cel: {expression: "true"}}]}}
- {apiVersion: resource.k8s.io/v1beta2, kind: DeviceClass, spec: *class}
- {apiVersion: resource.k8s.io/v1beta1, kind: ResourceClaim, spec: *flat}
- {apiVersion: resource.k8s.io/v1beta2, kind: ResourceClaim, spec: *exact}
- {apiVersion: resource.k8s.io/v1beta1, kind: ResourceClaimTemplate, spec: {spec: *flat}}
- {apiVersion: resource.k8s.io/v1beta2, kind: ResourceClaimTemplate, spec: {spec: *exact}}
- {apiVersion: resource.k8s.io/v1beta1, kind: ResourceSlice, spec: {<<: *slice, devices: [{name: a, basic: *offer}, {name: b}]}}
- {apiVersion: resource.k8s.io/v1beta2, kind: ResourceSlice, spec: {<<: *slice, devices: [{name: a, <<: *offer}]}}
