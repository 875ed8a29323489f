package plan

import (
	"cmp"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/memory"
)

// mergePatch returns the JSON merge patch that leads from one value to another.
func mergePatch(old, next *tree.Node) *tree.Node {
	if !tree.IsMap(old) || !tree.IsMap(next) {
		return tree.Clone(cmp.Or(next, tree.Null()))
	}
	patch, before, after := tree.Map(), tree.Lookup(old), tree.Lookup(next)
	for key := range tree.Fields(old) {
		if after(key) == nil {
			tree.Append(patch, key, tree.Null())
		}
	}
	for key, value := range tree.Fields(next) {
		if !tree.Equal(before(key), value) {
			tree.Append(patch, key, mergePatch(before(key), value))
		}
	}
	return patch
}

// keysAboveLists returns a path's keys up to the first list, which a merge patch replaces whole.
func keysAboveLists(path tree.Path) (keys []string) {
	for _, step := range path {
		key, isKey := step.Key()
		if !isKey {
			break
		}
		keys = append(keys, key)
	}
	return keys
}

func (o *Object) mergePatchCommand(patch *tree.Node) string {
	return o.kubectl("patch", "--type=merge", "-p", string(tree.JSON(patch)))
}

// outgrows reports whether the server cannot convert the object back to its installed version, as it does
// at each apply to learn which fields to remove. It then refuses the apply, or removes nothing.
func (p *Plan) outgrows(o *Object, before memory.Object) bool {
	definition := p.Definitions[o.ID.GroupKind()]
	if definition == nil || o.ID.APIVersion == before.ID.APIVersion {
		return false
	}
	old := definition.Version(before.ID.Version())
	if old == nil {
		return true
	}
	return !definition.ConvertsByWebhook() && !crd.Holds(old.Schema, o.Root)
}

// rewriteSteps bring the live object to the new manifest, and then drop the server's record of who owns its fields.
func (o *Object) rewriteSteps(before memory.Object) (steps []string) {
	content := func(root *tree.Node) *tree.Node {
		root = tree.Clone(root)
		tree.Delete(root, "apiVersion")
		object.RemoveAnnotation(root, object.DigestAnnotation)
		return root
	}
	if installed := before.Written().Manifest; installed != nil {
		old, next := content(installed), content(o.Root)
		for _, key := range []string{"labels", "annotations"} { // whose other entries must stay
			tree.Ensure(old, "metadata", key)
			tree.Ensure(next, "metadata", key)
		}
		if patch := mergePatch(old, next); tree.Len(patch) > 0 {
			steps = append(steps, "run "+o.mergePatchCommand(patch))
		}
	}
	return append(steps, "run "+o.mergePatchCommand(o.SoleOwnerPatch()))
}
