package defaults

import (
	"sync"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// constantTexts holds the defaults that depend on nothing, as JSON, by the name of their Go type in k8s.io/api.
var constantTexts = map[string]string{
	// Pods.
	"PodSpec": `{"dnsPolicy": "ClusterFirst", "restartPolicy": "Always", "schedulerName": "default-scheduler",
		"securityContext": {}, "terminationGracePeriodSeconds": 30}`,
	"Container":           container,
	"EphemeralContainer":  container,
	"ContainerPort":       tcp,
	"Probe":               `{"timeoutSeconds": 1, "periodSeconds": 10, "successThreshold": 1, "failureThreshold": 3}`,
	"HTTPGetAction":       `{"path": "/", "scheme": "HTTP"}`,
	"GRPCAction":          `{"service": ""}`,
	"ObjectFieldSelector": `{"apiVersion": "v1"}`,
	"FileKeySelector":     `{"optional": false}`,

	// Volumes.
	"ConfigMapVolumeSource":         fileMode,
	"DownwardAPIVolumeSource":       fileMode,
	"ProjectedVolumeSource":         fileMode,
	"SecretVolumeSource":            fileMode,
	"ServiceAccountTokenProjection": `{"expirationSeconds": 3600}`,
	"HostPathVolumeSource":          `{"type": ""}`,
	"AzureDiskVolumeSource":         `{"cachingMode": "ReadWrite", "fsType": "ext4", "readOnly": false, "kind": "Shared"}`,
	"ISCSIVolumeSource":             iscsi,
	"ISCSIPersistentVolumeSource":   iscsi,
	"RBDVolumeSource":               rbd,
	"RBDPersistentVolumeSource":     rbd,
	"ScaleIOVolumeSource":           scaleIO,
	"ScaleIOPersistentVolumeSource": scaleIO,

	// Storage.
	"PersistentVolumeSpec":      `{"persistentVolumeReclaimPolicy": "Retain", "volumeMode": "Filesystem"}`,
	"PersistentVolumeClaim":     `{"apiVersion": "v1", "kind": "PersistentVolumeClaim"}`, // as a StatefulSet's template
	"PersistentVolumeClaimSpec": `{"volumeMode": "Filesystem"}`,
	"StorageClass":              `{"reclaimPolicy": "Delete", "volumeBindingMode": "Immediate"}`,
	"CSIDriverSpec": `{"attachRequired": true, "podInfoOnMount": false, "storageCapacity": false, "requiresRepublish": false,
		"fsGroupPolicy": "ReadWriteOnceWithFSType", "volumeLifecycleModes": ["Persistent"], "seLinuxMount": false}`,
	"Secret": `{"type": "Opaque"}`,

	// Workloads.
	"DeploymentSpec":                                  `{"revisionHistoryLimit": 10, "progressDeadlineSeconds": 600}`,
	"RollingUpdateDeployment":                         `{"maxSurge": "25%", "maxUnavailable": "25%"}`,
	"DaemonSetSpec":                                   `{"revisionHistoryLimit": 10}`,
	"RollingUpdateDaemonSet":                          `{"maxSurge": 0, "maxUnavailable": 1}`,
	"StatefulSetSpec":                                 `{"podManagementPolicy": "OrderedReady", "revisionHistoryLimit": 10, "persistentVolumeClaimRetentionPolicy": {}}`,
	"RollingUpdateStatefulSetStrategy":                `{"partition": 0, "maxUnavailable": 1}`,
	"StatefulSetPersistentVolumeClaimRetentionPolicy": `{"whenDeleted": "Retain", "whenScaled": "Retain"}`,
	"CronJobSpec":                                     `{"concurrencyPolicy": "Allow", "suspend": false, "successfulJobsHistoryLimit": 3, "failedJobsHistoryLimit": 1}`,
	"PodFailurePolicyOnPodConditionsPattern":          `{"status": "True"}`,
	"PriorityClass":                                   `{"preemptionPolicy": "PreemptLowerPriority"}`,
	"HorizontalPodAutoscalerSpec": `{"minReplicas": 1,
		"metrics": [{"type": "Resource", "resource": {"name": "cpu", "target": {"type": "Utilization", "averageUtilization": 80}}}]}`,

	// Networks.
	"ServiceSpec":                     `{"type": "ClusterIP", "sessionAffinity": "None"}`,
	"ServicePort":                     tcp,
	"ClientIPConfig":                  `{"timeoutSeconds": 10800}`,
	"EndpointPort":                    `{"name": "", "protocol": "TCP"}`,
	"NetworkPolicyPort":               tcp,
	"IngressClassParametersReference": `{"scope": "Cluster"}`,

	// Access and admission.
	"RoleRef":                       `{"apiGroup": "rbac.authorization.k8s.io"}`,
	"ValidatingWebhook":             `{` + webhook + `}`,
	"MutatingWebhook":               `{` + webhook + `, "reinvocationPolicy": "Never"}`,
	"RuleWithOperations":            anyScope,
	"NamedRuleWithOperations":       anyScope,
	"MatchResources":                `{` + matchAll + `}`,
	"ValidatingAdmissionPolicySpec": `{"failurePolicy": "Fail"}`,
	"MutatingAdmissionPolicySpec":   `{"failurePolicy": "Fail"}`,
	"ServiceReference":              `{"port": 443}`,

	// The server's own settings.
	"CustomResourceDefinitionSpec":      `{"conversion": {"strategy": "None"}}`,
	"FlowSchemaSpec":                    `{"matchingPrecedence": 1000}`,
	"LimitedPriorityLevelConfiguration": `{"nominalConcurrencyShares": 30, "lendablePercent": 0}`,
	"ExemptPriorityLevelConfiguration":  `{"nominalConcurrencyShares": 0, "lendablePercent": 0}`,
	"QueuingConfiguration":              `{"queues": 64, "handSize": 8, "queueLengthLimit": 50}`,
	"DeviceToleration":                  `{"operator": "Equal"}`,
}

const (
	container = `{"terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File"}`
	tcp       = `{"protocol": "TCP"}`
	fileMode  = `{"defaultMode": 420}`
	iscsi     = `{"iscsiInterface": "default"}`
	rbd       = `{"pool": "rbd", "user": "admin", "keyring": "/etc/ceph/keyring"}`
	scaleIO   = `{"storageMode": "ThinProvisioned", "fsType": "xfs"}`
	anyScope  = `{"scope": "*"}`
	matchAll  = `"matchPolicy": "Equivalent", "namespaceSelector": {}, "objectSelector": {}`
	webhook   = `"failurePolicy": "Fail", "timeoutSeconds": 10, ` + matchAll
)

var constants = sync.OnceValue(func() map[string]*tree.Node {
	parsed := make(map[string]*tree.Node, len(constantTexts))
	for name, text := range constantTexts {
		parsed[name] = literal(text)
	}
	return parsed
})

// literal reads JSON that is written in this package. Its nodes have no place in a user's file.
func literal(text string) *tree.Node {
	n, valid := decode.JSON(text)
	if !valid {
		panic("invalid default: " + text)
	}
	tree.ForgetLines(n)
	return n
}

type typeField struct{ typeName, key string }

// since holds the first release that stores a default with its usual feature gates, where that is after builtin.Oldest.
var since = map[typeField]builtin.Release{
	{"CSIDriverSpec", "fsGroupPolicy"}:                          20,
	{"CSIDriverSpec", "requiresRepublish"}:                      21,
	{"CSIDriverSpec", "seLinuxMount"}:                           27,
	{"CSIDriverSpec", "storageCapacity"}:                        21,
	{"ExemptPriorityLevelConfiguration", "lendablePercent"}:     28,
	{"IngressClassParametersReference", "scope"}:                22,
	{"JobSpec", "completionMode"}:                               22,
	{"JobSpec", "manualSelector"}:                               29,
	{"JobSpec", "podReplacementPolicy"}:                         29,
	{"JobSpec", "suspend"}:                                      22,
	{"LimitedPriorityLevelConfiguration", "lendablePercent"}:    26,
	{"PriorityClass", "preemptionPolicy"}:                       19,
	{"RollingUpdateDaemonSet", "maxSurge"}:                      22,
	{"RollingUpdateStatefulSetStrategy", "maxUnavailable"}:      37,
	{"ServiceSpec", "allocateLoadBalancerNodePorts"}:            22,
	{"ServiceSpec", "internalTrafficPolicy"}:                    22,
	{"ServiceSpec", "ipFamilyPolicy"}:                           21,
	{"StatefulSetSpec", "persistentVolumeClaimRetentionPolicy"}: 27,
}
