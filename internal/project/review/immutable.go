package review

import (
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// immutable lists the paths that the server lets no update change. After = stands
// the default, since spelling that out is no change.
var immutable = map[string][]string{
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

func (c *comparison) immutableFields(id object.ID, old, next *tree.Node) {
	entries := slices.Clone(immutable[id.GroupKind().String()])
	if tree.IsTrue(tree.Get(old, "immutable")) && id.GroupKind().Group == "" {
		entries = append(entries, "immutable", "data", "binaryData")
	}
	if id.GroupKind() == object.Service && tree.Text(next, "spec", "clusterIP") != "" {
		entries = append(entries, "spec.clusterIP")
	}
	for _, entry := range entries {
		text, fallback, _ := strings.Cut(entry, "=")
		c.immutableField(id, tree.MustParsePath(text), fallback, old, next)
	}
	if version := c.definitions.VersionOf(id); version != nil {
		crd.WalkResource(old, version.Schema, func(use crd.Use) bool {
			for _, rule := range tree.Items(tree.Get(use.Schema, "x-kubernetes-validations")) {
				if text := strings.ReplaceAll(tree.Text(rule, "rule"), " ", ""); (text == "self==oldSelf" || text == "oldSelf==self") && len(tree.Find(next, use.Path)) > 0 {
					c.immutableField(id, use.Path, "", old, next)
				}
			}
			return true
		})
	}
}

func (c *comparison) immutableField(id object.ID, path tree.Path, fallback string, old, next *tree.Node) {
	valueIn := func(root *tree.Node) *tree.Node {
		if matches := tree.Find(root, path); len(matches) > 0 && (fallback == "" || matches[0].Value.Value != fallback) {
			return matches[0].Value
		}
		return nil
	}
	if !tree.Equal(valueIn(old), valueIn(next)) {
		c.add(Change{
			Level: Breaking, Type: typeImmutable, Object: id, Path: path.String(),
			Message: "this immutable field changes: the update will be refused, so the object needs `terraform apply -replace`",
		})
	}
}
