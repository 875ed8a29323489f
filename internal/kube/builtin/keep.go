package builtin

import (
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Helm's annotation for an object that outlives its release, and its value.
const (
	HelmPolicy = "helm.sh/resource-policy"
	HelmKeep   = "keep"
)

// KeptByHelm reports whether Helm leaves an object in the cluster when its release goes.
func KeptByHelm(root *tree.Node) bool {
	return strings.EqualFold(strings.TrimSpace(tree.Text(root, "metadata", "annotations", HelmPolicy)), HelmKeep)
}

// keepMarks are the annotations with which a vendor tells a deployment tool never to delete an object.
var keepMarks = map[string][]string{
	HelmPolicy:                          {HelmKeep},
	"argocd.argoproj.io/sync-options":   {"delete=false", "prune=false"},
	"kustomize.toolkit.fluxcd.io/prune": {"disabled"},
}

// MarkedToKeep reports whether the vendor asks that an object be never deleted.
func MarkedToKeep(root *tree.Node) bool {
	for key, value := range tree.Fields(tree.Get(root, "metadata", "annotations")) {
		for _, mark := range keepMarks[key] {
			for option := range strings.SplitSeq(value.Value, ",") {
				if strings.EqualFold(strings.TrimSpace(option), mark) {
					return true
				}
			}
		}
	}
	return false
}
