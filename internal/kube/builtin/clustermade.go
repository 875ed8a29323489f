package builtin

import (
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/object"
)

// clusterMade names the objects that a new cluster has, by kind, as NAME or NAMESPACE/NAME.
// The e2e suite compares it with a real cluster.
var clusterMade = map[string][]string{
	"Namespace":     {"default", "kube-node-lease", "kube-public", "kube-system"},
	"Service":       {"default/kubernetes"},
	"ConfigMap":     {"kube-system/extension-apiserver-authentication", "kube-system/kube-apiserver-legacy-service-account-token-tracking"},
	"ServiceCIDR":   {"kubernetes"},
	"PriorityClass": {"system-cluster-critical", "system-node-critical"},
	"ClusterRole": {
		"admin", "cluster-admin", "edit", "system:aggregate-to-admin", "system:aggregate-to-edit", "system:aggregate-to-view",
		"system:auth-delegator", "system:basic-user", "system:certificates.k8s.io:certificatesigningrequests:nodeclient",
		"system:certificates.k8s.io:certificatesigningrequests:selfnodeclient",
		"system:certificates.k8s.io:kube-apiserver-client-approver", "system:certificates.k8s.io:kube-apiserver-client-kubelet-approver",
		"system:certificates.k8s.io:kubelet-serving-approver", "system:certificates.k8s.io:legacy-unknown-approver", "system:discovery",
		"system:heapster", "system:kube-aggregator", "system:kube-controller-manager", "system:kube-dns", "system:kube-scheduler",
		"system:kubelet-api-admin", "system:monitoring", "system:node", "system:node-bootstrapper", "system:node-problem-detector",
		"system:node-proxier", "system:persistent-volume-provisioner", "system:public-info-viewer",
		"system:service-account-issuer-discovery", "system:volume-scheduler", "view",
	},
	"ClusterRoleBinding": {
		"cluster-admin", "system:basic-user", "system:discovery", "system:kube-controller-manager", "system:kube-dns",
		"system:kube-scheduler", "system:monitoring", "system:node", "system:node-proxier", "system:public-info-viewer",
		"system:service-account-issuer-discovery", "system:volume-scheduler",
	},
	"Role": {
		"kube-public/system:controller:bootstrap-signer", "kube-system/extension-apiserver-authentication-reader",
		"kube-system/system::leader-locking-kube-controller-manager", "kube-system/system::leader-locking-kube-scheduler",
		"kube-system/system:controller:bootstrap-signer", "kube-system/system:controller:cloud-provider",
		"kube-system/system:controller:token-cleaner",
	},
	"RoleBinding": {
		"kube-public/system:controller:bootstrap-signer", "kube-system/system::extension-apiserver-authentication-reader",
		"kube-system/system::leader-locking-kube-controller-manager", "kube-system/system::leader-locking-kube-scheduler",
		"kube-system/system:controller:bootstrap-signer", "kube-system/system:controller:cloud-provider",
		"kube-system/system:controller:token-cleaner",
	},
	"FlowSchema": {
		"catch-all", "endpoint-controller", "exempt", "global-default", "kube-controller-manager", "kube-scheduler",
		"kube-system-service-accounts", "probes", "service-accounts", "system-leader-election", "system-node-high", "system-nodes",
		"workload-leader-election",
	},
	"PriorityLevelConfiguration": {
		"catch-all", "exempt", "global-default", "leader-election", "node-high", "system", "workload-high", "workload-low",
	},
}

// controllers each have a ClusterRole and a binding. The prefix alone is no sign, since cloud providers publish roles with it.
var controllers = []string{
	"attachdetach-controller", "certificate-controller", "clusterrole-aggregation-controller", "cronjob-controller",
	"daemon-set-controller", "deployment-controller", "disruption-controller", "endpoint-controller", "endpointslice-controller",
	"endpointslicemirroring-controller", "ephemeral-volume-controller", "expand-controller", "generic-garbage-collector",
	"horizontal-pod-autoscaler", "job-controller", "legacy-service-account-token-cleaner", "namespace-controller", "node-controller",
	"persistent-volume-binder", "pod-garbage-collector", "pv-protection-controller", "pvc-protection-controller",
	"replicaset-controller", "replication-controller", "resource-claim-controller", "resourcequota-controller",
	"root-ca-cert-publisher", "route-controller", "selinux-warning-controller", "service-account-controller",
	"service-cidrs-controller", "service-controller", "statefulset-controller", "ttl-after-finished-controller", "ttl-controller",
	"validatingadmissionpolicy-status-controller", "volumeattributesclass-protection-controller",
}

// MadeByCluster reports whether every cluster makes the object for itself.
func MadeByCluster(id object.ID) bool {
	name := id.Name
	if id.Namespace != "" {
		name = id.Namespace + "/" + name
	}
	made := slices.Contains(clusterMade[id.Kind], name)
	switch id.Kind {
	case "ServiceAccount":
		made = id.Name == "default"
	case "ConfigMap":
		made = made || id.Name == "kube-root-ca.crt"
	case "ClusterRole", "ClusterRoleBinding":
		controller, prefixed := strings.CutPrefix(id.Name, "system:controller:")
		made = made || prefixed && slices.Contains(controllers, controller)
	}
	return made && Is(id.GroupKind())
}
