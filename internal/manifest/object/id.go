// Package object names Kubernetes objects, selects them, and orders them.
package object

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// The annotations that vendorize writes.
const (
	SchemalessAnnotation = "vendorize.dev/schemaless"
	DigestAnnotation     = "vendorize.dev/digest"
	StatusAnnotation     = "vendorize.dev/status"
)

// GroupKind is a kind of object, whatever its version.
type GroupKind = schema.GroupKind

// Kinds that several packages treat specially.
var (
	CRD       = GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}
	Namespace = GroupKind{Kind: "Namespace"}
	Secret    = GroupKind{Kind: "Secret"}
	Job       = GroupKind{Group: "batch", Kind: "Job"}
	Service   = GroupKind{Kind: "Service"}
)

// ID is what an object says that it is.
type ID struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name,omitempty"`
}

// Identify reads an object's ID.
func Identify(root *tree.Node) ID {
	metadata := tree.Get(root, "metadata")
	return ID{
		APIVersion: tree.Text(root, "apiVersion"),
		Kind:       tree.Text(root, "kind"),
		Namespace:  tree.Text(metadata, "namespace"),
		Name:       tree.Text(metadata, "name"),
	}
}

// GroupKind returns the object's kind with its API group.
func (id ID) GroupKind() GroupKind {
	group, _, grouped := strings.Cut(id.APIVersion, "/")
	if !grouped {
		group = ""
	}
	return GroupKind{Group: group, Kind: id.Kind}
}

// Version returns the API version without its group.
func (id ID) Version() string { return id.APIVersion[strings.IndexByte(id.APIVersion, '/')+1:] }

// Key identifies the object across versions, as KIND[.GROUP]/[NAMESPACE/]NAME.
// It is stored in users' Terraform state, so its form must never change.
func (id ID) Key() string { return id.GroupKind().String() + id.place() }

// String is the short name for messages. Like Key, it is a valid selector.
func (id ID) String() string { return id.Kind + id.place() }

func (id ID) place() string {
	switch {
	case id.Name == "":
		return ""
	case id.Namespace == "":
		return "/" + id.Name
	}
	return "/" + id.Namespace + "/" + id.Name
}

// Annotation returns the value of one of an object's annotations, or nil.
func Annotation(root *tree.Node, key string) *tree.Node {
	return tree.Get(root, "metadata", "annotations", key)
}

// IsLocalConfig reports whether an object is only input to kustomize or kpt, and not for a cluster.
func IsLocalConfig(root *tree.Node) bool {
	annotation := Annotation(root, "config.kubernetes.io/local-config")
	return annotation != nil && annotation.Value != "false"
}

// SetAnnotation sets an annotation, and reports whether the object's metadata could hold it.
func SetAnnotation(root *tree.Node, key, value string) bool {
	annotations := tree.Ensure(root, "metadata", "annotations")
	tree.Set(annotations, key, tree.String(value))
	return annotations != nil
}

// RemoveAnnotation removes an annotation, and the map too if it was the last.
func RemoveAnnotation(root *tree.Node, key string) *tree.Node {
	annotations := tree.Get(root, "metadata", "annotations")
	removed := tree.Delete(annotations, key)
	if removed != nil && tree.Len(annotations) == 0 {
		tree.Delete(tree.Get(root, "metadata"), "annotations")
	}
	return removed
}

// KubectlArguments returns a verb of kubectl with the arguments that name the object.
func (id ID) KubectlArguments(verb string) []string {
	kind := strings.ToLower(id.Kind)
	if group := id.GroupKind().Group; group != "" {
		kind += "." + id.Version() + "." + group
	}
	// No real kind starts with a dash, and kubectl must not take one for a flag.
	args := []string{verb, strings.TrimLeft(kind, "-") + "/" + id.Name}
	if id.Namespace != "" {
		args = append(args, "--namespace="+id.Namespace)
	}
	return args
}

// MustBeKnown reports whether a value has to be fixed when the output is written: a part of the identity, of a CRD's schema or of a status.
func MustBeKnown(root *tree.Node, path tree.Path) bool {
	switch text := path.String(); {
	case slices.Contains([]string{"apiVersion", "kind", "metadata", "metadata.name", "metadata.namespace", "metadata.generateName"}, text), path[:1].Last() == "status":
		return true
	case tree.Text(root, "kind") == CRD.Kind:
		return path[:1].Last() == "spec" && !path.HasPrefix(tree.NewPath("spec", "conversion"))
	}
	return false
}
