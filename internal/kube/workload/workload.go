// Package workload tells what a workload's pods are and what they need.
package workload

import (
	"cmp"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/kube/rbac"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Pod is a pod as a workload will make it. Its Root is nil for an object that makes none.
type Pod struct{ Root *tree.Node }

// PodOf returns the pod of a built-in object. It shares its labels and its spec with the object.
func PodOf(root *tree.Node) Pod {
	id := object.Identify(root)
	template := cmp.Or(tree.Get(root, "spec", "template"), tree.Get(root, "spec", "jobTemplate", "spec", "template"))
	if id.Kind == "Pod" {
		template = root
	}
	if tree.Get(template, "spec") == nil || builtin.Stage(id) != object.StageWorkloads {
		return Pod{}
	}
	metadata := tree.Texts("namespace", id.Namespace)
	tree.Append(metadata, "labels", cmp.Or(tree.Get(template, "metadata", "labels"), tree.Map()))
	pod := tree.Texts("apiVersion", "v1", "kind", "Pod")
	tree.Append(pod, "metadata", metadata)
	tree.Append(pod, "spec", tree.Get(template, "spec"))
	return Pod{pod}
}

func (p Pod) namespace() string { return tree.Text(p.Root, "metadata", "namespace") }

// Account returns the one that the pod runs as.
func (p Pod) Account() rbac.Account {
	return rbac.Account{Namespace: p.namespace(), Name: cmp.Or(tree.Text(p.Root, "spec", "serviceAccountName"), tree.Text(p.Root, "spec", "serviceAccount"), "default")}
}

// IsBehind reports whether a Service sends requests to the pod.
func (p Pod) IsBehind(service *tree.Node) bool {
	selector := tree.Get(service, "spec", "selector")
	for key, value := range tree.Fields(selector) {
		if own := tree.Get(p.Root, "metadata", "labels", key); own == nil || own.Value != value.Value {
			return false
		}
	}
	return tree.Len(selector) > 0 && tree.Text(service, "metadata", "namespace") == p.namespace()
}

var secretReferences = []tree.Path{
	tree.MustParsePath("spec.volumes[*].secret"),
	tree.MustParsePath("spec.volumes[*].projected.sources[*].secret"),
	tree.MustParsePath("spec.containers[*].env[*].valueFrom.secretKeyRef"),
	tree.MustParsePath("spec.containers[*].envFrom[*].secretRef"),
	tree.MustParsePath("spec.initContainers[*].env[*].valueFrom.secretKeyRef"),
	tree.MustParsePath("spec.initContainers[*].envFrom[*].secretRef"),
}

// RequiredSecrets returns those without which the pod does not start.
func (p Pod) RequiredSecrets() (secrets []object.ID) {
	for _, path := range secretReferences {
		for _, reference := range tree.Find(p.Root, path) {
			if !tree.IsTrue(tree.Get(reference.Value, "optional")) {
				name := cmp.Or(tree.Text(reference.Value, "secretName"), tree.Text(reference.Value, "name"))
				secrets = append(secrets, object.ID{APIVersion: "v1", Kind: "Secret", Namespace: p.namespace(), Name: name})
			}
		}
	}
	return secrets
}

var driverVolumes = tree.MustParsePath("spec.volumes[*].csi")

// HasDriverVolume reports whether a storage driver fills one of its volumes, for which the driver may need a resource.
func (p Pod) HasDriverVolume() bool { return len(tree.Find(p.Root, driverVolumes)) > 0 }
