# Objects that set as little as the server accepts. They are only ever created as dry runs.
parts:
- &containers [{name: a, image: "app:1"}]
- &template {metadata: {labels: {app: a}}, spec: {containers: *containers}}
- &once {spec: {restartPolicy: Never, containers: *containers}}
- &workload {selector: {matchLabels: {app: a}}, template: *template}
- &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
- &capacity {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}}
- &azureDisk {diskName: a, diskURI: "https://example.com/a.vhd"}
- &iscsi {targetPortal: "127.0.0.1:3260", iqn: "iqn.2001-04.com.example:a", lun: 0}
- &rbd {monitors: ["127.0.0.1:6789"], image: a}
- &scaleIO {gateway: "https://127.0.0.1", system: a, volumeName: a, secretRef: {name: a}}
- &failurePolicy {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}
- &match {resourceRules: [&rule {apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [widgets]}], excludeResourceRules: [*rule]}
- &policy {matchConstraints: *match, validations: [{expression: "true"}]}
- &binding {policyName: a, validationActions: [Deny], matchResources: *match}
- &versions [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
- &flow
  priorityLevelConfiguration: {name: a}
  rules:
  - subjects: [{kind: User, user: {name: a}}, {kind: Group, group: {name: a}}]
    nonResourceRules: [{verbs: [get], nonResourceURLs: [/a]}]
- &queued {type: Limited, limited: {limitResponse: {type: Queue, queuing: {}}}}
- &device {deviceClassName: a, tolerations: [{key: a, value: b}]}
- &alternatives {name: either, firstAvailable: [{name: a, <<: *device}, {name: b, deviceClassName: b, allocationMode: All}]}
- &devices {devices: {requests: [{name: one, exactly: *device}, {name: all, exactly: {deviceClassName: a, allocationMode: All}}, *alternatives]}}
- &pod
  hostNetwork: true
  serviceAccount: a
  initContainers: [{name: first, image: app, resources: {limits: {cpu: "1"}}, ports: [{containerPort: 81}]}]
  containers:
  - name: a
    image: app
    ports: [{containerPort: 80}, {containerPort: 53, protocol: UDP}]
    resources: {limits: {cpu: "1", memory: 1Gi}, requests: {cpu: 100m}}
    startupProbe: {grpc: {port: 80}}
    lifecycle: {postStart: {httpGet: {port: 80}}}
  volumes:
  - {name: bare}
  - {name: azure, azureDisk: *azureDisk}
  - {name: iscsi, iscsi: *iscsi}
  - {name: rbd, rbd: *rbd}
  - {name: scaleio, scaleIO: *scaleIO}
  - {name: host, hostPath: {path: /a}}
  - {name: config, configMap: {name: a}}
  - {name: secret, secret: {secretName: a}}
  - {name: csi, csi: {driver: example.com}}
  - {name: nfs, nfs: {server: example.com, path: /a}}
  - {name: ephemeral, ephemeral: {volumeClaimTemplate: {spec: *claim}}}
  - {name: downward, downwardAPI: &downward {items: [{path: a, fieldRef: {fieldPath: metadata.name}}, {path: b, resourceFieldRef: {containerName: a, resource: limits.cpu}}]}}
  - {name: projected, projected: {sources: [{serviceAccountToken: {path: token}}, {downwardAPI: *downward}]}}

common:
- {apiVersion: v1, kind: Pod, metadata: {name: full}, spec: *pod}
- {apiVersion: v1, kind: Pod, metadata: {name: least}, spec: {containers: [{name: a, image: app, ports: [{containerPort: 80}]}]}}
- {apiVersion: v1, kind: PodTemplate, metadata: {name: full}, template: {spec: *pod}}
- apiVersion: v1
  kind: PodTemplate
  metadata: {name: images}
  template:
    spec:
      containers:
      - {name: untagged, image: team/app}
      - {name: latest, image: "example.com/team/app:latest"}
      - {name: capital-tag, image: "app:Latest"}
      - {name: port, image: "localhost:5000/app"}
      - {name: port-and-tag, image: "localhost:5000/app:1"}
      - {name: ipv6, image: "[::1]:5000/app"}
      - {name: digest, image: "app@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"}
      - {name: latest-and-digest, image: "app:latest@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"}
      - {name: latest-and-bad-digest, image: "app:latest@sha256:abc"}
      - {name: identifier, image: 0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef}
      - {name: capital-host, image: Example.com/app}
      - {name: capital-first-part, image: Team/app}
      - {name: capital-path, image: example.com/App}
      - {name: underscore, image: my_team/my__app}
      - {name: empty-tag, image: "app:"}
      - {name: placeholder, image: IMAGE}
      - {name: placeholder-latest, image: "${REGISTRY}/app:latest"}
      - {name: scheme, image: "ko://example.com/app"}
- {apiVersion: v1, kind: ReplicationController, metadata: {name: least}, spec: {template: *template}}
- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: least}, spec: *workload}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: least}, spec: *workload}
- {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: least}, spec: *workload}
- {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: least}, spec: {<<: *workload, serviceName: a, volumeClaimTemplates: [{metadata: {name: a}, spec: *claim}]}}
- {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: rolling}, spec: {<<: *workload, updateStrategy: {type: RollingUpdate, rollingUpdate: {}}}}
- {apiVersion: batch/v1, kind: Job, metadata: {name: least}, spec: {template: *once}}
- {apiVersion: batch/v1, kind: Job, metadata: {name: failure-policy}, spec: {template: *once, podFailurePolicy: *failurePolicy}}
- {apiVersion: batch/v1, kind: Job, metadata: {name: per-index}, spec: {template: *once, completionMode: Indexed, completions: 2, backoffLimitPerIndex: 1}}
- {apiVersion: batch/v1, kind: CronJob, metadata: {name: least}, spec: {schedule: "@daily", jobTemplate: {spec: {template: *once}}}}
- {apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: first-version}, spec: &scaled {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 2}}
- {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: least}, spec: {<<: *scaled, behavior: {}}}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: least}, value: 1}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: no-value}}
- {apiVersion: v1, kind: Namespace, metadata: {name: least}}
- {apiVersion: v1, kind: LimitRange, metadata: {name: least}, spec: {limits: [{type: Container, max: {cpu: "2"}, min: {cpu: "1", memory: 1Mi}}]}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: least}, spec: *claim}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: host}, spec: {<<: *capacity, hostPath: {path: /a}}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: azure}, spec: {<<: *capacity, azureDisk: *azureDisk}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: iscsi}, spec: {<<: *capacity, iscsi: *iscsi}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: rbd}, spec: {<<: *capacity, rbd: *rbd}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: scaleio}, spec: {<<: *capacity, scaleIO: *scaleIO}}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: least}, provisioner: example.com/a}
- {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: least}, spec: {}}
- {apiVersion: v1, kind: Service, metadata: {name: headless}, spec: {clusterIP: None}}
- {apiVersion: v1, kind: Service, metadata: {name: two-families}, spec: {ports: [{port: 80}], ipFamilyPolicy: PreferDualStack}}
- {apiVersion: v1, kind: Service, metadata: {name: zero-target}, spec: {ports: [{port: 80, targetPort: 0}]}}
- {apiVersion: v1, kind: Endpoints, metadata: {name: least}, subsets: [{addresses: [{ip: 192.0.2.1}], ports: [{port: 80}]}]}
- {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: least}, addressType: IPv4, endpoints: [{addresses: [192.0.2.1]}], ports: [{port: 80}]}
- {apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: least}, spec: {controller: example.com/a, parameters: {kind: Settings, name: a}}}
- {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: least}, spec: {}}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: least}, roleRef: {kind: ClusterRole, name: a}, subjects: [{kind: User, name: a}]}
- apiVersion: apiregistration.k8s.io/v1
  kind: APIService
  metadata: {name: v1.metrics.example.com}
  spec: {group: metrics.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1, service: {namespace: a, name: a}}
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: widgets.example.com}
  spec: {group: example.com, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: *versions}
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: gadgets.example.com}
  spec:
    {group: example.com, scope: Cluster, names: {plural: gadgets, kind: Gadget}, versions: *versions,
     conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {namespace: a, name: a}}}}}
- {apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: FlowSchema, metadata: {name: least}, spec: *flow}
- {apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: PriorityLevelConfiguration, metadata: {name: queued}, spec: *queued}

"1.29":
- {apiVersion: admissionregistration.k8s.io/v1beta1, kind: ValidatingAdmissionPolicy, metadata: {name: least}, spec: *policy}
- {apiVersion: admissionregistration.k8s.io/v1beta1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: least}, spec: *binding}
- {apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, kind: FlowSchema, metadata: {name: beta}, spec: *flow}
- {apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, kind: PriorityLevelConfiguration, metadata: {name: beta}, spec: *queued}

"1.34":
- apiVersion: v1
  kind: PodTemplate
  metadata: {name: gated}
  template:
    spec:
      containers: [{name: a, image: app, env: [{name: A, valueFrom: {fileKeyRef: {volumeName: files, path: a, key: A}}}]}]
      volumes: [{name: files}, {name: latest, image: {reference: data}}, {name: tagged, image: {reference: "data:1"}}]
- {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: least}, spec: *policy}
- {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: least}, spec: *binding}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: least}
  spec: {matchConstraints: *match, reinvocationPolicy: Never, mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{}"}}]}
- {apiVersion: admissionregistration.k8s.io/v1beta1, kind: MutatingAdmissionPolicyBinding, metadata: {name: least}, spec: {policyName: a, matchResources: *match}}
- {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: least}, spec: *devices}
- {apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: least}, spec: {spec: *devices}}
- {apiVersion: resource.k8s.io/v1beta1, kind: ResourceClaimTemplate, metadata: {name: beta}, spec: {spec: {devices: {requests: [{name: one, <<: *device}, *alternatives]}}}}
