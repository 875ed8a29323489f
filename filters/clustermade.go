package filters

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// clusterMade keeps Terraform from creating or destroying what belongs to the cluster.
type clusterMade struct{ context *Context }

func (clusterMade) Name() string { return "cluster-made" }

func (clusterMade) Reason() string {
	return "Finds the objects that every cluster creates for itself, such as the Namespace `kube-system` and each ServiceAccount `default`. " +
		"Output for `kubernetes_manifest` leaves them out, and reports anything that the vendor sets on them. `kubectl_manifest` applies " +
		"them and never deletes them."
}

func (f clusterMade) Filter(nodes []*yaml.RNode) ([]*yaml.RNode, error) {
	r, err := f.context.start(f, nodes)
	if err != nil {
		return nil, err
	}
	for _, s := range r.subjects {
		const made = "every cluster makes this object for itself"
		switch {
		case !s.forTerraform || !builtin.MadeByCluster(s.id):
		case s.limits.OnlyCreates:
			s.leftOut, r.ledger.Disowned = true, append(r.ledger.Disowned, s.id)
			reportLeftOut(s, made+", so it is left out")
		case s.brief.Target.Blocks:
			s.facts.Shared = true
			s.fixed(nil, problem{message: made, remedy: "apply it, and never delete it"})
		default:
			s.report(Warning, nil, problem{message: made + ", and this output cannot keep Terraform from deleting it", remedy: "leave it out with --exclude, or use --format module"})
		}
	}
	return r.finish(), nil
}

func reportLeftOut(s *subject, message string) {
	switch settings := vendorSettings(s.root); {
	case len(settings) > 0:
		s.changed(nil, problem{
			message + ", and the cluster will not get what the vendor sets on it: " + strings.Join(settings, ", "),
			"set that once, with `vendorize fetch SOURCE --include " + s.id.String() + " | kubectl apply -f -`, or use " + unlimitedTypeFlag,
			alreadyExists,
		})
	case !s.brief.Target.Blocks:
		s.changed(nil, problem{message, "if it is in Terraform's state, `terraform state rm` it before you apply", alreadyExists})
	default:
		s.fixed(nil, problem{message, "leave it to the cluster", alreadyExists})
	}
}

// vendorSettings returns the paths that an object sets beside its identity.
func vendorSettings(root *tree.Node) []string {
	var paths []string
	tree.Walk(root, func(path tree.Path, _ *tree.Node) bool {
		switch text := path.String(); text {
		case "apiVersion", "kind", "metadata.name", "metadata.namespace", `metadata.labels["kubernetes.io/metadata.name"]`:
		case ".", "metadata", "metadata.labels", "metadata.annotations", "spec":
			return true
		default:
			paths = append(paths, text)
		}
		return false
	})
	return paths
}
