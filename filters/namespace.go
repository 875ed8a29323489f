package filters

import (
	"fmt"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/kube/selection"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Namespace gives a namespace to the objects that need one, and to no others.
type Namespace struct {
	Context *Context
	// Namespace may be empty. Terraform targets then use "default".
	Namespace string
}

// Name implements [Rule].
func (Namespace) Name() string { return "namespace" }

// Reason implements [Rule].
func (Namespace) Reason() string {
	return "Puts a namespaced object that names no namespace into `--namespace`, and removes the namespace from a cluster-scoped object. " +
		"`kubernetes_manifest` refuses both mistakes. vendorize takes a kind's scope from Kubernetes or from its CRD, and never guesses it."
}

var (
	namespacePath       = tree.MustParsePath("metadata.namespace")
	namespaceRequired   = outcome{Rejected, "Namespace required"}
	namespaceNotAllowed = outcome{Rejected, "Cluster level resource cannot take namespace"}
)

// Filter implements [kio.Filter].
func (f Namespace) Filter(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
	return f.Context.eachWithCRDs(f, nodes, func(s *subject, index crd.Index) {
		defer s.identify()
		namespaced, known := selection.Scopes{Definitions: index}.Namespaced(s.id.GroupKind())
		switch {
		case known && !namespaced:
			if tree.IsString(tree.Get(s.root, "metadata", "namespace")) {
				s.remove(namespacePath, problem{"the kind is cluster-scoped, but the object has a namespace", "remove it", namespaceNotAllowed})
			}
		case s.id.Namespace != "", f.Namespace == "" && !s.forTerraform:
		case !known:
			s.report(Warning, namespacePath, problem{
				message: fmt.Sprintf("the scope of %s is unknown, so it gets no namespace", s.id.GroupKind()),
				remedy:  "pass its CRD with --with",
				outcome: outcome{text: namespaceRequired.text},
			})
		case f.Namespace != "":
			s.fixed(namespacePath, problem{message: "the object names no namespace", remedy: "set it to " + f.Namespace})
			setNamespace(s.root, f.Namespace)
		default:
			s.changed(namespacePath, problem{"the object names no namespace, and Terraform needs one, so it goes to default", "choose one with --namespace", namespaceRequired})
			setNamespace(s.root, "default")
		}
	})
}

func setNamespace(root *tree.Node, namespace string) {
	tree.SetAfter(tree.Ensure(root, "metadata"), "name", "namespace", tree.String(namespace))
}
