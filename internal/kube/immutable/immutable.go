// Package immutable knows the fields that the server lets no update change.
package immutable

import (
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// fields lists the paths that the server lets no update change. After = stands
// the default, since spelling that out is no change.
var fields = map[string][]string{
	"CSIDriver.storage.k8s.io":                     {"spec.attachRequired=true", "spec.volumeLifecycleModes"},
	"ClusterRoleBinding.rbac.authorization.k8s.io": {"roleRef.kind", "roleRef.name"},
	"DaemonSet.apps":                               {"spec.selector"},
	"Deployment.apps":                              {"spec.selector"},
	"IngressClass.networking.k8s.io":               {"spec.controller"},
	"Job.batch":                                    {"spec.selector", "spec.template", "spec.completionMode=NonIndexed"},
	"PersistentVolumeClaim":                        {"spec.accessModes", "spec.selector", "spec.storageClassName", "spec.volumeMode=Filesystem"},
	"PriorityClass.scheduling.k8s.io":              {"value", "preemptionPolicy=PreemptLowerPriority"},
	"ReplicaSet.apps":                              {"spec.selector"},
	"RoleBinding.rbac.authorization.k8s.io":        {"roleRef.kind", "roleRef.name"},
	"RuntimeClass.node.k8s.io":                     {"handler"},
	"Secret":                                       {"type=Opaque"},
	"StatefulSet.apps":                             {"spec.selector", "spec.serviceName", "spec.volumeClaimTemplates", "spec.podManagementPolicy=OrderedReady"},
	"StorageClass.storage.k8s.io":                  {"provisioner", "parameters", "reclaimPolicy=Delete", "volumeBindingMode=Immediate"},
}

// Changes returns the immutable fields in which two releases of an object differ.
// The version describes a custom resource, and may be nil.
func Changes(old, next *tree.Node, version *crd.Version) []tree.Path {
	kind := object.Identify(next).GroupKind()
	entries := slices.Clone(fields[kind.String()])
	if tree.IsTrue(tree.Get(old, "immutable")) && kind.Group == "" {
		entries = append(entries, "immutable", "data", "binaryData")
	}
	if kind == object.Service && tree.Text(next, "spec", "clusterIP") != "" {
		entries = append(entries, "spec.clusterIP")
	}
	var changed []tree.Path
	compare := func(path tree.Path, fallback string) {
		if !tree.Equal(valueAt(old, path, fallback), valueAt(next, path, fallback)) {
			changed = append(changed, slices.Clone(path))
		}
	}
	for _, entry := range entries {
		text, fallback, _ := strings.Cut(entry, "=")
		compare(tree.MustParsePath(text), fallback)
	}
	if version != nil {
		crd.WalkResource(old, version.Schema, func(use crd.Use) bool {
			for _, rule := range tree.Items(tree.Get(use.Schema, "x-kubernetes-validations")) {
				if text := strings.ReplaceAll(tree.Text(rule, "rule"), " ", ""); (text == "self==oldSelf" || text == "oldSelf==self") && len(tree.Find(next, use.Path)) > 0 {
					compare(use.Path, "")
				}
			}
			return true
		})
	}
	return changed
}

func valueAt(root *tree.Node, path tree.Path, fallback string) *tree.Node {
	if matches := tree.Find(root, path); len(matches) > 0 && (fallback == "" || matches[0].Value.Value != fallback) {
		return matches[0].Value
	}
	return nil
}
