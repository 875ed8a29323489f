package plan

import (
	"slices"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/shell"
	"github.com/vendorize/vendorize/internal/terraform/memory"
)

// guardEmptied refuses an update that takes all content out of a value of a custom resource, until the user has done so with kubectl.
func (p *Plan) guardEmptied(o *Object, before memory.Object) {
	if o.Type == nil || !o.IsCustom() || o.Schema == nil || o.isUnchanged(before) || o.ReplacedOnChange() {
		return
	}
	installed, filled := before.Written().Manifest, tree.Clone(o.Root)
	if len(crd.Emptied(o.Schema.Schema, installed, filled)) == 0 {
		return
	}
	crd.NewDefaulter(o.Schema.Schema).Fill(filled) // a default stays in the live value
	paths := crd.Emptied(o.Schema.Schema, installed, filled)
	if len(paths) == 0 {
		return
	}
	patch := tree.Map()
	for _, path := range paths {
		keys := keysAboveLists(path)
		last := len(keys) - 1
		tree.Set(tree.Ensure(patch, keys[:last]...), keys[last], mergePatch(tree.Get(installed, keys...), tree.Get(o.Root, keys...)))
	}
	steps := "run " + o.mergePatchCommand(patch) + "; regenerate with --accept " + shell.Quote(o.ID.String())
	incurable := slices.ContainsFunc(paths, func(path tree.Path) bool {
		enclosing, _ := crd.EnclosingObject(o.Schema.Schema, path)
		return enclosing == nil
	})
	if !incurable && o.limits().Typed && p.byKey[memory.DefinitionKey(p.Definitions[o.ID.GroupKind()].Name)] != nil {
		steps += "; or instead use --schemaless declare"
	}
	p.Refusals = append(p.Refusals, Refusal{ID: o.ID, Path: paths[0].String(), Steps: steps, PatchOnly: true,
		Message: "this value becomes empty, which server-side apply turns into null, so the update would fail or store null"})
}
