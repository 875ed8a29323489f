package migrate

import (
	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

func moveWorkload(id object.ID, root *tree.Node) (losses []crd.Loss) {
	if id.APIVersion == "apps/v1beta2" { // became apps/v1 unchanged
		return nil
	}
	spec := tree.Get(root, "spec")
	if labels := tree.Get(spec, "template", "metadata", "labels"); tree.Len(labels) > 0 {
		tree.SetDefault(spec, "selector", tree.MapOf("matchLabels", tree.Clone(labels)))
		if tree.Len(tree.Get(root, "metadata", "labels")) == 0 {
			tree.Set(tree.Get(root, "metadata"), "labels", tree.Clone(labels))
		}
	}
	for _, key := range []string{"rollbackTo", "templateGeneration"} {
		if removed := tree.Delete(spec, key); removed != nil {
			losses = append(losses, crd.Loss{Path: "spec." + key, Line: removed.Line, What: "apps/v1 has no " + key})
		}
	}
	switch {
	case id.Kind == "DaemonSet" || id.Kind == "StatefulSet":
		crd.DefaultText(tree.Ensure(spec, "updateStrategy"), "type", "OnDelete")
	case id.Kind == "Deployment" && id.APIVersion == "apps/v1beta1":
		tree.SetDefault(spec, "revisionHistoryLimit", tree.Int(2))
	case id.Kind == "Deployment":
		tree.SetDefault(spec, "revisionHistoryLimit", tree.Int(noLimit))
		tree.SetDefault(spec, "progressDeadlineSeconds", tree.Int(noLimit))
		if tree.Text(spec, "strategy", "type") != "Recreate" {
			rollingUpdate := tree.Ensure(spec, "strategy", "rollingUpdate")
			tree.SetDefault(rollingUpdate, "maxSurge", tree.Int(1))
			tree.SetDefault(rollingUpdate, "maxUnavailable", tree.Int(1))
		}
	}
	return losses
}
