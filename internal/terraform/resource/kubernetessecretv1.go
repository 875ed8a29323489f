package resource

import (
	"cmp"
	"slices"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
	"github.com/vendorize/vendorize/internal/terraform/memory"
)

// kubernetesSecretV1 is the official provider's type for Secrets, which keeps their values out of plans.
type kubernetesSecretV1 struct{}

func (kubernetesSecretV1) Name() string { return "kubernetes_secret_v1" }

func (kubernetesSecretV1) Provider() Provider { return officialProvider }

func (kubernetesSecretV1) Limits() Limits {
	return Limits{OnlyCreates: true, OnlySecrets: true, FixedDeleteTimeout: true}
}

func (kubernetesSecretV1) ImportID(id object.ID) string { return id.Namespace + "/" + id.Name }

func (kubernetesSecretV1) CanWaitFor(tree.Path) bool { return false }

func (kubernetesSecretV1) contentArguments() []string {
	return []string{"metadata", "type", "immutable", "binary_data"}
}

func (kubernetesSecretV1) creationSignal() string { return "id" }

// secretArguments pairs the paths that the type can carry with its arguments.
var secretArguments = [][2]string{{"type", "type"}, {"immutable", "immutable"}, {"data", "binary_data"}}

var secretMetadata = []string{"name", "namespace", "labels", "annotations"}

// NotInSecret returns the paths of a Secret for which the type has no argument.
func NotInSecret(root *tree.Node) (paths []tree.Path) {
	for _, key := range tree.Keys(root) {
		if !crd.IsObjectKey(key) && !slices.ContainsFunc(secretArguments, func(pair [2]string) bool { return pair[0] == key }) {
			paths = append(paths, tree.NewPath(key))
		}
	}
	for _, key := range tree.Keys(tree.Get(root, "metadata")) {
		if !slices.Contains(secretMetadata, key) {
			paths = append(paths, tree.NewPath("metadata", key))
		}
	}
	return paths
}

func (kubernetesSecretV1) ReadBack(arguments *tree.Node) memory.Written {
	root := tree.Texts("apiVersion", "v1", "kind", "Secret")
	tree.Append(root, "metadata", cmp.Or(tree.Get(arguments, "metadata"), tree.Map()))
	for _, pair := range secretArguments {
		if value := tree.Get(arguments, pair[1]); value != nil {
			tree.Append(root, pair[0], value)
		}
	}
	return memory.Written{Manifest: root}
}

func (kubernetesSecretV1) writeArguments(w *hcl.Writer, r *Resource) {
	w.Block("metadata", func() { w.Attributes(tree.Get(r.Root, "metadata")) })
	// The keys that others add go to the argument data, which is left unset and so keeps them.
	for _, pair := range secretArguments {
		if value := tree.Get(r.Root, pair[0]); value != nil {
			w.Attribute(pair[1], value)
		}
	}
	Timeouts{Create: r.Timeouts.Create}.write(w)
}

// ignoredInSecret returns the arguments that Terraform is to leave as it finds them: the user's computed
// fields, the empty values that stand for an operator's, and the metadata of a Secret that has only those.
func (r *Resource) ignoredInSecret() []string {
	var ignored []string
	entry := func(key string) string { return "[" + hcl.Inline(tree.String(key)) + "]" }
	data := tree.Get(r.Root, "data")
	awaitsValues := !tree.IsUnknown(data)
	for key, value := range tree.Fields(data) {
		if awaitsValues = awaitsValues && value.Value == ""; value.Value == "" {
			ignored = append(ignored, "binary_data"+entry(key))
		}
	}
	for _, key := range []string{"annotations", "labels"} {
		if awaitsValues && tree.Get(r.Root, "metadata", key) == nil {
			ignored = append(ignored, "metadata[0]."+key)
		}
	}
	for _, path := range r.Computed {
		for _, pair := range [][2]string{{"data", "binary_data"}, {"metadata.labels", "metadata[0].labels"}, {"metadata.annotations", "metadata[0].annotations"}} {
			switch prefix := tree.MustParsePath(pair[0]); {
			case path.HasPrefix(prefix) && len(path) > len(prefix):
				ignored = append(ignored, pair[1]+entry(path.Last()))
			case path.HasPrefix(prefix):
				ignored = append(ignored, pair[1])
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(ignored)))
}
