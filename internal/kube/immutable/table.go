package immutable

import (
	"slices"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// field is a path that an update may not change.
type field struct {
	path string
	// except holds the paths below it that may change.
	except []string
	// refused tells which changes are refused. If it is nil, all are. Either value may be nil.
	refused func(u update, before, after *tree.Node) bool
}

// update is two releases of an object, with their defaults.
type update struct {
	old, next *tree.Node
	release   builtin.Release
}

func always(paths ...string) []field { return when(nil, paths...) }

func when(refused func(update, *tree.Node, *tree.Node) bool, paths ...string) []field {
	fields := make([]field, len(paths))
	for i, path := range paths {
		fields[i] = field{path: path, refused: refused}
	}
	return fields
}

func below(parent string, paths ...string) []string {
	full := make([]string, len(paths))
	for i, path := range paths {
		full[i] = parent + "." + path
	}
	return full
}

// scheduling holds what may change in the template of a Job that has been suspended from the start.
var scheduling = []string{"metadata.annotations", "metadata.labels", "spec.affinity", "spec.nodeSelector", "spec.schedulingGates", "spec.tolerations"}

// table follows the server's validation of updates, and the e2e suite has a real server judge it.
var table = map[string][]field{
	"ClusterRoleBinding.rbac.authorization.k8s.io": always("roleRef.kind", "roleRef.name"),
	"RoleBinding.rbac.authorization.k8s.io":        always("roleRef.kind", "roleRef.name"),

	"DaemonSet.apps":  always("spec.selector"),
	"Deployment.apps": always("spec.selector"),
	"ReplicaSet.apps": always("spec.selector"),
	"StatefulSet.apps": slices.Concat(
		always("spec.selector", "spec.serviceName", "spec.volumeClaimTemplates", "spec.podManagementPolicy"),
		when(olderThan(31), "spec.revisionHistoryLimit"),
	),
	"ControllerRevision.apps": always("data"),
	"Job.batch": slices.Concat(
		[]field{{path: "spec.template", except: scheduling}},
		when(func(u update, _, _ *tree.Node) bool { return !tree.IsTrue(tree.Get(u.old, "spec", "suspend")) }, below("spec.template", scheduling...)...),
		always(below("spec.template.spec.affinity", "podAffinity", "podAntiAffinity")...),
		always("spec.selector", "spec.completionMode", "spec.podFailurePolicy", "spec.backoffLimitPerIndex", "spec.successPolicy", "spec.managedBy"),
		when(func(u update, _, _ *tree.Node) bool { return !isElastic(u.next) }, "spec.completions"),
	),
	"Pod": slices.Concat(
		[]field{{path: "spec", except: []string{
			"containers[*].image", "initContainers[*].image", "activeDeadlineSeconds", "affinity", "nodeSelector", "schedulingGates", "tolerations",
		}}},
		when(extendsDeadline, "spec.activeDeadlineSeconds"),
		when(losesToleration, "spec.tolerations"),
		when(func(_ update, before, after *tree.Node) bool { return !includes(before, after) }, "spec.schedulingGates"),
		when(func(u update, before, after *tree.Node) bool { return !isGated(u.old) || !includes(after, before) }, "spec.nodeSelector"),
		when(func(u update, before, after *tree.Node) bool {
			return !isGated(u.old) || tree.Equal(tree.Get(before, "nodeAffinity"), tree.Get(after, "nodeAffinity"))
		}, "spec.affinity"),
		when(func(u update, before, _ *tree.Node) bool { return isGated(u.old) && before != nil }, "spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution"),
		when(func(u update, _, _ *tree.Node) bool { return isGated(u.old) }, "spec.affinity.podAffinity", "spec.affinity.podAntiAffinity"),
	),
	"Node": slices.Concat(always("spec.externalID"), when(wasSet, "spec.providerID"), when(bothSet, "spec.podCIDRs")),

	"ConfigMap": when(wasSealed, "immutable", "data", "binaryData"),
	"Secret":    slices.Concat(always("type"), when(wasSealed, "immutable", "data")),

	"Service": slices.Concat(
		when(changesClusterIP, "spec.clusterIP"),
		when(bothSet, "spec.clusterIPs[0]", "spec.ipFamilies[0]"),
		when(func(u update, _, _ *tree.Node) bool { return u.both("LoadBalancer", "spec", "type") }, "spec.loadBalancerClass"),
		when(func(u update, _, after *tree.Node) bool {
			return after != nil && u.both("LoadBalancer", "spec", "type") && u.both("Local", "spec", "externalTrafficPolicy")
		}, "spec.healthCheckNodePort"),
	),
	"EndpointSlice.discovery.k8s.io": always("addressType"),
	"IngressClass.networking.k8s.io": always("spec.controller"),
	"IPAddress.networking.k8s.io":    always("spec.parentRef"),
	"ServiceCIDR.networking.k8s.io":  slices.Concat(always("spec.cidrs[0]"), when(wasSet, "spec.cidrs[1]")),

	"PersistentVolumeClaim": slices.Concat(
		always("spec.accessModes", "spec.selector", "spec.volumeMode"),
		[]field{{path: "spec.resources", except: []string{"requests.storage"}}},
		when(changesDataSource, "spec.dataSource", "spec.dataSourceRef"),
		when(wasSet, "spec.storageClassName", "spec.volumeName"),
		when(shrinks, "spec.resources.requests.storage"),
	),
	"PersistentVolume": slices.Concat(
		[]field{{path: "spec", except: []string{
			"accessModes", "capacity", "claimRef", "mountOptions", "nodeAffinity", "persistentVolumeReclaimPolicy",
			"storageClassName", "volumeAttributesClassName", "csi.controllerExpandSecretRef",
		}}},
		when(wasSet, "spec.nodeAffinity", "spec.csi.controllerExpandSecretRef"),
		when(func(_ update, _, after *tree.Node) bool { return after == nil }, "spec.volumeAttributesClassName"),
	),
	"CSIDriver.storage.k8s.io": slices.Concat(
		always("spec.attachRequired", "spec.volumeLifecycleModes"),
		when(olderThan(30), "spec.podInfoOnMount", "spec.fsGroupPolicy"),
	),
	"CSINode.storage.k8s.io":               when(changesDriver, "spec.drivers"),
	"VolumeAttachment.storage.k8s.io":      always("spec"),
	"CSIStorageCapacity.storage.k8s.io":    always("nodeTopology", "storageClassName"),
	"StorageClass.storage.k8s.io":          always("provisioner", "parameters", "reclaimPolicy", "volumeBindingMode"),
	"VolumeAttributesClass.storage.k8s.io": always("driverName", "parameters"),

	"CustomResourceDefinition.apiextensions.k8s.io": always("spec.scope", "spec.names.kind"),
	"ClusterTrustBundle.certificates.k8s.io":        always("spec.signerName"),
	"PriorityClass.scheduling.k8s.io":               always("value", "preemptionPolicy"),
	"ResourceClaim.resource.k8s.io":                 always("spec"),
	"ResourceClaimTemplate.resource.k8s.io":         always("spec"),
	"ResourceQuota": when(func(_ update, before, after *tree.Node) bool {
		return !includes(before, after) || !includes(after, before)
	}, "spec.scopes"),
	"ResourceSlice.resource.k8s.io": always("spec.driver", "spec.nodeName", "spec.pool.name"),
	"RuntimeClass.node.k8s.io":      always("handler"),
}
