package immutable

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"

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
		always("spec.selector", "spec.template", "spec.completionMode", "spec.podFailurePolicy", "spec.backoffLimitPerIndex", "spec.successPolicy", "spec.managedBy"),
		when(func(u update, _, _ *tree.Node) bool { return !isElastic(u.next) }, "spec.completions"),
	),
	"Pod": {{path: "spec", except: []string{"containers[*].image", "initContainers[*].image"}}},

	"ConfigMap": when(wasSealed, "immutable", "data", "binaryData"),
	"Secret":    slices.Concat(always("type"), when(wasSealed, "immutable", "data")),

	"Service": slices.Concat(
		when(changesClusterIP, "spec.clusterIP"),
		when(func(_ update, before, after *tree.Node) bool { return before != nil && after != nil }, "spec.clusterIPs[0]", "spec.ipFamilies[0]"),
		when(func(u update, _, _ *tree.Node) bool { return u.both("LoadBalancer", "spec", "type") }, "spec.loadBalancerClass"),
		when(func(u update, _, after *tree.Node) bool {
			return after != nil && u.both("LoadBalancer", "spec", "type") && u.both("Local", "spec", "externalTrafficPolicy")
		}, "spec.healthCheckNodePort"),
	),
	"EndpointSlice.discovery.k8s.io": always("addressType"),
	"IngressClass.networking.k8s.io": always("spec.controller"),

	"PersistentVolumeClaim": slices.Concat(
		always("spec.accessModes", "spec.selector", "spec.storageClassName", "spec.volumeMode", "spec.dataSource", "spec.dataSourceRef", "spec.resources.limits"),
		when(wasSet, "spec.volumeName"),
		when(shrinks, "spec.resources.requests.storage"),
	),
	"PersistentVolume": slices.Concat(
		[]field{{path: "spec", except: []string{
			"accessModes", "capacity", "claimRef", "mountOptions", "nodeAffinity", "persistentVolumeReclaimPolicy",
			"storageClassName", "volumeAttributesClassName", "csi.controllerExpandSecretRef",
		}}},
		when(wasSet, "spec.nodeAffinity"),
	),
	"CSIDriver.storage.k8s.io": slices.Concat(
		always("spec.attachRequired", "spec.volumeLifecycleModes"),
		when(olderThan(29), "spec.podInfoOnMount", "spec.fsGroupPolicy"),
	),
	"CSIStorageCapacity.storage.k8s.io":    always("nodeTopology", "storageClassName"),
	"StorageClass.storage.k8s.io":          always("provisioner", "parameters", "reclaimPolicy", "volumeBindingMode"),
	"VolumeAttributesClass.storage.k8s.io": always("driverName", "parameters"),

	"CustomResourceDefinition.apiextensions.k8s.io": always("spec.scope", "spec.names.kind"),
	"PriorityClass.scheduling.k8s.io":               always("value", "preemptionPolicy"),
	"ResourceClaim.resource.k8s.io":                 always("spec"),
	"ResourceClaimTemplate.resource.k8s.io":         always("spec"),
	"ResourceQuota":                                 always("spec.scopes"),
	"RuntimeClass.node.k8s.io":                      always("handler"),
}

func (u update) both(value string, keys ...string) bool {
	return tree.Text(u.old, keys...) == value && tree.Text(u.next, keys...) == value
}

func olderThan(release builtin.Release) func(update, *tree.Node, *tree.Node) bool {
	return func(u update, _, _ *tree.Node) bool { return u.release < release }
}

func isSealed(root *tree.Node) bool { return tree.IsTrue(tree.Get(root, "immutable")) }

func wasSealed(u update, _, _ *tree.Node) bool { return isSealed(u.old) }

func wasSet(_ update, before, _ *tree.Node) bool { return before != nil }

// isElastic reports whether a Job may change its completions, which it must do together with its parallelism.
func isElastic(job *tree.Node) bool {
	return tree.Text(job, "spec", "completionMode") == "Indexed" && tree.Text(job, "spec", "completions") == tree.Text(job, "spec", "parallelism")
}

// changesClusterIP counts a Service that stops being headless. The server accepts that update, and keeps it headless.
func changesClusterIP(u update, before, after *tree.Node) bool {
	if tree.Text(u.old, "spec", "type") == "ExternalName" || tree.Text(u.next, "spec", "type") == "ExternalName" {
		return false
	}
	return after != nil || tree.Text(before) == "None"
}

func shrinks(_ update, before, after *tree.Node) bool {
	was, wasErr := resource.ParseQuantity(tree.Text(before))
	is, isErr := resource.ParseQuantity(tree.Text(after))
	return wasErr == nil && isErr == nil && is.Cmp(was) < 0
}
