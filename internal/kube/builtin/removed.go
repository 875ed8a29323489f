package builtin

import "github.com/vendorize/vendorize/internal/manifest/object"

type api struct{ apiVersion, kind string }

// removals follows Kubernetes' migration guide for deprecated APIs, and its plans. A kind
// whose meaning changed on the way has no successor here. Alpha and beta APIs
// that are not listed get their dates from k8s.io/api.
var removals = []struct {
	apiVersion string
	removed    Release
	successor  string
	kinds      []string
}{
	{"extensions/v1beta1", 16, "apps/v1", []string{"DaemonSet", "Deployment", "ReplicaSet"}},
	{"extensions/v1beta1", 16, "networking.k8s.io/v1", []string{"NetworkPolicy"}},
	{"extensions/v1beta1", 16, "policy/v1beta1", []string{"PodSecurityPolicy"}},
	{"apps/v1beta1", 16, "apps/v1", []string{"ControllerRevision", "Deployment", "StatefulSet"}},
	{"apps/v1beta2", 16, "apps/v1", []string{"ControllerRevision", "DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"}},
	{"auditregistration.k8s.io/v1alpha1", 19, "", []string{"AuditSink"}},
	{"settings.k8s.io/v1alpha1", 20, "", []string{"PodPreset"}},
	{"batch/v2alpha1", 21, "batch/v1", []string{"CronJob"}},
	{"admissionregistration.k8s.io/v1beta1", 22, "admissionregistration.k8s.io/v1", []string{"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"}},
	{"apiextensions.k8s.io/v1beta1", 22, "apiextensions.k8s.io/v1", []string{"CustomResourceDefinition"}},
	{"apiregistration.k8s.io/v1beta1", 22, "apiregistration.k8s.io/v1", []string{"APIService"}},
	{"coordination.k8s.io/v1beta1", 22, "coordination.k8s.io/v1", []string{"Lease"}},
	{"extensions/v1beta1", 22, "networking.k8s.io/v1", []string{"Ingress"}},
	{"networking.k8s.io/v1beta1", 22, "networking.k8s.io/v1", []string{"Ingress", "IngressClass"}},
	{"rbac.authorization.k8s.io/v1beta1", 22, "rbac.authorization.k8s.io/v1", []string{"ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding"}},
	{"scheduling.k8s.io/v1beta1", 22, "scheduling.k8s.io/v1", []string{"PriorityClass"}},
	{"storage.k8s.io/v1beta1", 22, "storage.k8s.io/v1", []string{"CSIDriver", "CSINode", "StorageClass", "VolumeAttachment"}},
	{"rbac.authorization.k8s.io/v1alpha1", 23, "", []string{"ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding"}},
	{"scheduling.k8s.io/v1alpha1", 23, "scheduling.k8s.io/v1", []string{"PriorityClass"}},
	{"node.k8s.io/v1alpha1", 24, "", []string{"RuntimeClass"}},
	{"autoscaling/v2beta1", 25, "autoscaling/v2", []string{"HorizontalPodAutoscaler"}},
	{"batch/v1beta1", 25, "batch/v1", []string{"CronJob"}},
	{"node.k8s.io/v1beta1", 25, "node.k8s.io/v1", []string{"RuntimeClass"}},
	{"policy/v1beta1", 25, "policy/v1", []string{"PodDisruptionBudget"}},
	{"policy/v1beta1", 25, "", []string{"PodSecurityPolicy"}},
	{"autoscaling/v2beta2", 26, "autoscaling/v2", []string{"HorizontalPodAutoscaler"}},
	{"flowcontrol.apiserver.k8s.io/v1beta1", 26, "flowcontrol.apiserver.k8s.io/v1beta2", []string{"FlowSchema", "PriorityLevelConfiguration"}},
	{"storage.k8s.io/v1beta1", 27, "storage.k8s.io/v1", []string{"CSIStorageCapacity"}},
	{"flowcontrol.apiserver.k8s.io/v1beta2", 29, "flowcontrol.apiserver.k8s.io/v1beta3", []string{"FlowSchema", "PriorityLevelConfiguration"}},
	{"flowcontrol.apiserver.k8s.io/v1beta3", 32, "flowcontrol.apiserver.k8s.io/v1", []string{"FlowSchema", "PriorityLevelConfiguration"}},
	{"admissionregistration.k8s.io/v1beta1", 34, "admissionregistration.k8s.io/v1", []string{"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"}},
	{"networking.k8s.io/v1beta1", 37, "networking.k8s.io/v1", []string{"IPAddress", "ServiceCIDR"}},
	{"storage.k8s.io/v1beta1", 37, "storage.k8s.io/v1", []string{"VolumeAttributesClass"}},
	{"resource.k8s.io/v1beta1", 38, "resource.k8s.io/v1", []string{"DeviceClass", "ResourceClaim", "ResourceClaimTemplate", "ResourceSlice"}},
	{"resource.k8s.io/v1beta2", 39, "resource.k8s.io/v1", []string{"DeviceClass", "ResourceClaim", "ResourceClaimTemplate", "ResourceSlice"}},
	{"admissionregistration.k8s.io/v1beta1", 40, "admissionregistration.k8s.io/v1", []string{"MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding"}},
	{"certificates.k8s.io/v1beta1", 40, "certificates.k8s.io/v1", []string{"ClusterTrustBundle"}},
	{"storagemigration.k8s.io/v1beta1", 40, "storagemigration.k8s.io/v1", []string{"StorageVersionMigration"}},
	{"resource.k8s.io/v1beta2", 42, "resource.k8s.io/v1", []string{"DeviceTaintRule"}},
}

// pastAlphas holds the alpha APIs whose types k8s.io/api has deleted, and their dates with them.
var pastAlphas = []struct {
	apiVersion          string
	introduced, removed Release
	kinds               []string
}{
	{"discovery.k8s.io/v1alpha1", 16, 21, []string{"EndpointSlice"}},
	{"flowcontrol.apiserver.k8s.io/v1alpha1", 18, 21, []string{"FlowSchema", "PriorityLevelConfiguration"}},
	{"networking.k8s.io/v1alpha1", 25, 29, []string{"ClusterCIDR"}},
	{"networking.k8s.io/v1alpha1", 27, 31, []string{"IPAddress"}},
	{"networking.k8s.io/v1alpha1", 29, 31, []string{"ServiceCIDR"}},
	{"resource.k8s.io/v1alpha1", 26, 27, []string{"PodScheduling", "ResourceClaim", "ResourceClaimTemplate", "ResourceClass"}},
	{"resource.k8s.io/v1alpha2", 27, 31, []string{"PodSchedulingContext", "ResourceClaim", "ResourceClaimTemplate", "ResourceClass"}},
	{"resource.k8s.io/v1alpha2", 30, 31, []string{"ResourceClaimParameters", "ResourceClassParameters", "ResourceSlice"}},
	{"resource.k8s.io/v1alpha3", 31, 32, []string{"PodSchedulingContext"}},
	{"resource.k8s.io/v1alpha3", 31, 34, []string{"DeviceClass", "ResourceClaim", "ResourceClaimTemplate", "ResourceSlice"}},
	{"storagemigration.k8s.io/v1alpha1", 30, 35, []string{"StorageVersionMigration"}},
	{"coordination.k8s.io/v1alpha1", 31, 32, []string{"LeaseCandidate"}},
	{"certificates.k8s.io/v1alpha1", 34, 35, []string{"PodCertificateRequest"}},
	{"scheduling.k8s.io/v1alpha1", 35, 36, []string{"Workload"}},
	{"scheduling.k8s.io/v1alpha2", 36, 37, []string{"PodGroup", "Workload"}},
}

var removedAPIs, removedKinds = func() (map[api]Lifecycle, map[object.GroupKind]bool) {
	apis, kinds := map[api]Lifecycle{}, map[object.GroupKind]bool{}
	add := func(apiVersion string, names []string, lifecycle Lifecycle) {
		for _, kind := range names {
			apis[api{apiVersion, kind}] = lifecycle
			kinds[object.ID{APIVersion: apiVersion, Kind: kind}.GroupKind()] = true
		}
	}
	for _, r := range removals {
		add(r.apiVersion, r.kinds, Lifecycle{Removed: r.removed, Successor: r.successor})
	}
	for _, a := range pastAlphas {
		add(a.apiVersion, a.kinds, Lifecycle{Introduced: a.introduced, Removed: a.removed})
	}
	return apis, kinds
}()
