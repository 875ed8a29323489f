package terraform

import (
	"fmt"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

func stagePrefix(r *Resource, staged bool) string {
	if staged && object.StageOf(r.ID.GroupKind(), true).IsFirst() {
		return crdsModule + "."
	}
	return ""
}

// movedBlocks chains each resource's addresses, oldest first, so that no change of address destroys it.
func (o Options) movedBlocks(resources []*Resource, staged bool) []byte {
	w := &writer{}
	for _, r := range resources {
		var from string
		for i, name := range append(r.FormerNames, r.Name) {
			to := stagePrefix(r, staged) + o.address(name)
			if i == 0 {
				from = o.address(name) // where tfk8s and the hcl format have it
			}
			if from != to {
				w.block("moved", func() {
					w.attributes(tree.Map(tree.Field{Key: "from", Value: expression(from)}, tree.Field{Key: "to", Value: expression(to)}))
				})
			}
			from = to
		}
	}
	return w.out
}

// importsFile is out of a child module's sight, since only a root module may have import blocks.
func (o Options) importsFile() string {
	if o.ImportModule != "" {
		return "for-root-module/imports.tf"
	}
	return "imports.tf"
}

func (o Options) importBlocks(resources []*Resource, staged bool) []byte {
	w := &writer{}
	w.line("# These blocks adopt objects that exist already. Remove them after one apply.")
	for _, r := range resources {
		to := stagePrefix(r, staged) + o.address(r.Name)
		if o.ImportModule != "" {
			to = o.ImportModule + "." + to
		}
		w.block("import", func() {
			w.attributes(tree.Map(tree.Field{Key: "to", Value: expression(to)}, tree.Field{Key: "id", Value: tree.String(o.importID(r))}))
		})
	}
	return w.out
}

func (o Options) importID(r *Resource) string {
	id := r.ID
	switch {
	case o.ResourceType == KubectlManifest && id.Namespace == "":
		return id.APIVersion + "//" + id.Kind + "//" + id.Name
	case o.ResourceType == KubectlManifest:
		return id.APIVersion + "//" + id.Kind + "//" + id.Name + "//" + id.Namespace
	case id.Namespace == "":
		return fmt.Sprintf("apiVersion=%s,kind=%s,name=%s", id.APIVersion, id.Kind, id.Name)
	}
	return fmt.Sprintf("apiVersion=%s,kind=%s,namespace=%s,name=%s", id.APIVersion, id.Kind, id.Namespace, id.Name)
}
