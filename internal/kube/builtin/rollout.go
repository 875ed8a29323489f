package builtin

import (
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// RollsOut reports whether an object has a rollout that kubectl, and so a provider, can follow.
func RollsOut(root *tree.Node) bool {
	switch object.Identify(root).GroupKind().String() {
	case "Deployment.apps":
		return true
	case "DaemonSet.apps", "StatefulSet.apps":
		return tree.Text(root, "spec", "updateStrategy", "type") != "OnDelete"
	}
	return false
}
