# Each field that these objects have, or could have beside those, is set, changed and removed.
parts:
- &containers [{name: a, image: "app:1", resources: {limits: {memory: 1Gi}}}]
- &template {metadata: {labels: {app: a, tier: a}}, spec: {containers: *containers}}
- &once {spec: {restartPolicy: Never, containers: *containers}}
- &workload {selector: {matchLabels: {app: a, tier: a}}, template: *template}
- &claim {accessModes: [ReadWriteOnce, ReadOnlyMany], resources: {requests: {storage: 1Gi}}}
- &capacity {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}}
- &nodes {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]}
- &ports [{port: 80}]
- &rule {apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [widgets]}
- &webhooks [{name: a.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: a}}}]
- &devices {devices: {requests: [{name: a, exactly: {deviceClassName: a}}]}}
- &secret {name: a, namespace: a}

hints:
  activeDeadlineSeconds: [5]
  cidrs: [[192.0.2.0/24, "2001:db8::/64"], [198.51.100.0/24]]
  clusterIP: [None, 127.100.0.9]
  clusterIPs: [[None], [127.100.0.9]]
  controller: [example.com/b]
  controllerExpandSecretRef: [*secret]
  dataSource: [{kind: PersistentVolumeClaim, name: b}]
  dataSourceRef: [{kind: PersistentVolumeClaim, name: b}]
  driver: [b.example.com]
  fsGroupPolicy: [File, None]
  healthCheckNodePort: [30002]
  ipFamilies: [[IPv4]]
  kind: [Role, ClusterRole, PersistentVolumeClaim]
  managedBy: [example.com/b, kubernetes.io/job-controller]
  nodeAffinity: [{required: *nodes}]
  nodeExpandSecretRef: [*secret]
  podCIDR: [192.0.2.0/24]
  podCIDRs: [[192.0.2.0/24]]
  podFailurePolicy: [{rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}]
  scope: [Cluster, Namespaced]
  scopes: [[BestEffort], [Terminating]]
  scopeSelector: [{matchExpressions: [{scopeName: BestEffort, operator: Exists}]}]
  selector: [{matchLabels: {app: a}}]
  successPolicy: [{rules: [{succeededCount: 1}]}]
  tolerations: [[{key: b, operator: Exists}], [{key: a, operator: Exists, effect: NoExecute, tolerationSeconds: 5}, {key: b, operator: Exists}]]
  volumeLifecycleModes: [[Ephemeral], [Persistent, Ephemeral]]

# Each is a pattern of updates on which we differ from the server, on purpose.
excused:
# vendorize takes these out before the object is sent.
- '(emplate|emplates\[0\])\.metadata\.(deletionGracePeriodSeconds|generation|managedFields|resourceVersion|selfLink|uid) '
- '^(ConfigMap/sealed binaryData|StorageClass/a parameters) to \{\}'
# The server keeps a default that no manager owns. Our output owns each, so it changes with the field that it follows.
- '^Pod/.*ontainers\[0\]\.image '
- '^(Pod|Job)/.*\.serviceAccount(Name)? from '
- '^Job/(a|suspended) spec\.(parallelism to|completions from 1)'
# The server accepts the update, and leaves the Service headless.
- '^Service/(a spec\.clusterIP from "None"|headless spec\.clusterIP to (""|null))'

unjudged:
  CertificateSigningRequest: the server ignores a change to its spec, and refuses none
  Event: no manifest has one
  Namespace: it has no field to change, and without controllers is never deleted

objects:
- {apiVersion: v1, kind: ConfigMap, data: {a: a}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: sealed}, immutable: true, data: {a: a}}
- {apiVersion: v1, kind: Secret, data: {a: YQ==}}
- {apiVersion: v1, kind: Secret, metadata: {name: sealed}, immutable: true, data: {a: YQ==}}
- {apiVersion: v1, kind: Endpoints, subsets: [{addresses: [{ip: 192.0.2.1}], ports: *ports}]}
- {apiVersion: v1, kind: LimitRange, spec: {limits: [{type: Container}]}}
- {apiVersion: v1, kind: Node, spec: {}}
- {apiVersion: v1, kind: PersistentVolume, spec: {<<: *capacity, hostPath: {path: /a}}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: csi}, spec: {<<: *capacity, csi: {driver: example.com, volumeHandle: a}, nodeAffinity: {required: *nodes}}}
- {apiVersion: v1, kind: PersistentVolumeClaim, spec: *claim}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: classed}, spec: {<<: *claim, storageClassName: a, volumeName: a, dataSource: {kind: PersistentVolumeClaim, name: b}}}
- {apiVersion: v1, kind: Pod, spec: {containers: *containers, initContainers: [{name: first, image: "app:1"}]}}
- apiVersion: v1
  kind: Pod
  metadata: {name: gated}
  spec: {containers: *containers, activeDeadlineSeconds: 3, schedulingGates: [{name: a}, {name: b}], nodeSelector: {a: a}, tolerations: [{key: a, operator: Exists, effect: NoExecute, tolerationSeconds: 3}]}
- {apiVersion: v1, kind: PodTemplate, template: *template}
- {apiVersion: v1, kind: ReplicationController, spec: {template: *template}}
- {apiVersion: v1, kind: ResourceQuota, spec: {hard: {pods: "1"}}}
- {apiVersion: v1, kind: ResourceQuota, metadata: {name: scoped}, spec: {scopes: [BestEffort, Terminating]}}
- {apiVersion: v1, kind: Service, spec: {ports: *ports}}
- {apiVersion: v1, kind: Service, metadata: {name: headless}, spec: {clusterIP: None, selector: {app: a}, ports: *ports}}
- {apiVersion: v1, kind: Service, metadata: {name: fixed}, spec: {clusterIP: 127.100.0.9, ports: *ports}}
- {apiVersion: v1, kind: Service, metadata: {name: external}, spec: {type: ExternalName, externalName: example.com, ports: *ports}}
- {apiVersion: v1, kind: Service, metadata: {name: balanced}, spec: {type: LoadBalancer, externalTrafficPolicy: Local, ports: *ports}}
- {apiVersion: v1, kind: ServiceAccount}
- {apiVersion: apps/v1, kind: ControllerRevision, revision: 1, data: {a: a}}
- {apiVersion: apps/v1, kind: DaemonSet, spec: *workload}
- {apiVersion: apps/v1, kind: Deployment, spec: *workload}
- {apiVersion: apps/v1, kind: ReplicaSet, spec: *workload}
- {apiVersion: apps/v1, kind: StatefulSet, spec: {<<: *workload, volumeClaimTemplates: [{metadata: {name: a}, spec: *claim}]}}
- {apiVersion: batch/v1, kind: CronJob, spec: {schedule: "@daily", jobTemplate: {spec: {template: *once}}}}
- {apiVersion: batch/v1, kind: Job, spec: {template: *once}}
- {apiVersion: batch/v1, kind: Job, metadata: {name: indexed}, spec: {template: *once, completionMode: Indexed, completions: 2, parallelism: 3}}
- {apiVersion: batch/v1, kind: Job, metadata: {name: suspended}, spec: {template: {metadata: {}, <<: *once}, suspend: true}}
- {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 2}}
- {apiVersion: policy/v1, kind: PodDisruptionBudget, spec: {}}
- {apiVersion: coordination.k8s.io/v1, kind: Lease, spec: {}}
- {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, addressType: IPv4, endpoints: []}
- {apiVersion: networking.k8s.io/v1, kind: Ingress, spec: {defaultBackend: {service: {name: a, port: {number: 80}}}}}
- {apiVersion: networking.k8s.io/v1, kind: IngressClass, spec: {controller: example.com/a}}
- {apiVersion: networking.k8s.io/v1, kind: IPAddress, metadata: {name: 192.0.2.1}, spec: {parentRef: {group: example.com, resource: widgets, name: a}}}
- {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, spec: {podSelector: {}}}
- {apiVersion: networking.k8s.io/v1, kind: ServiceCIDR, spec: {cidrs: [192.0.2.0/24]}}
- {apiVersion: node.k8s.io/v1, kind: RuntimeClass, handler: a}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, value: 1}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: Role}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, roleRef: {kind: ClusterRole, name: a}}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, roleRef: {kind: Role, name: a}}
- {apiVersion: storage.k8s.io/v1, kind: CSIDriver, spec: {}}
- {apiVersion: storage.k8s.io/v1, kind: CSINode, spec: {drivers: [{name: example.com, nodeID: a}]}}
- {apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, storageClassName: a}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: example.com/a}
- {apiVersion: storage.k8s.io/v1, kind: VolumeAttachment, spec: {attacher: a, nodeName: a, source: {persistentVolumeName: a}}}
- {apiVersion: storage.k8s.io/v1, kind: VolumeAttributesClass, driverName: example.com, parameters: {a: a}}
- {apiVersion: resource.k8s.io/v1, kind: DeviceClass, spec: {}}
- {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, spec: *devices}
- {apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, spec: {spec: *devices}}
- {apiVersion: resource.k8s.io/v1, kind: ResourceSlice, spec: {driver: example.com, nodeName: a, pool: {name: a, generation: 1, resourceSliceCount: 1}}}
- {apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, webhooks: *webhooks}
- {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, webhooks: *webhooks}
- {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, spec: {matchConstraints: {resourceRules: [*rule]}, validations: [{expression: "true"}]}}
- {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, spec: {policyName: a, validationActions: [Deny]}}
- {apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: FlowSchema, spec: {priorityLevelConfiguration: {name: a}}}
- {apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: PriorityLevelConfiguration, spec: {type: Limited, limited: {limitResponse: {type: Reject}}}}
- {apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.metrics.example.com}, spec: {group: metrics.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1}}
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: widgets.example.com}
  spec: {group: example.com, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}
