package change

import (
	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/report"
)

// guardEmptied refuses an update that takes all content out of a value of a custom resource, until the user has done so with kubectl.
func guardEmptied(c *Change) []Hazard {
	o, installed := c.After, c.edited()
	if installed == nil || o.Type == nil || o.Schema == nil || c.Action != Update || c.blocker != nil || c.changesVersion() ||
		len(crd.Emptied(o.Schema.Schema, installed, o.Root)) == 0 {
		return nil
	}
	filled := tree.Clone(o.Root)
	crd.NewDefaulter(o.Schema.Schema).Fill(filled) // a default stays in the live value
	paths := crd.Emptied(o.Schema.Schema, installed, filled)
	if len(paths) == 0 {
		return nil
	}
	patch, curable := tree.Map(), o.Limits().Typed && c.definition() != nil
	for _, path := range paths {
		keys := keysAboveLists(path)
		last := len(keys) - 1
		tree.Set(tree.Ensure(patch, keys[:last]...), keys[last], mergePatch(tree.Get(installed, keys...), tree.Get(o.Root, keys...)))
		if enclosing, _ := crd.EnclosingObject(o.Schema.Schema, path); enclosing == nil {
			curable = false
		}
	}
	steps := Steps{First: "run " + patchCommand(c.ID, patch) + "; regenerate with "}
	if curable {
		steps.Then = "; or instead use --schemaless declare"
	}
	return []Hazard{{
		Kind: Kind{report.RuleHandover, "object-changed"}, Gate: NeedsAccept, Paths: []string{paths[0].String()}, Evidence: c.evidenceAt(paths), Steps: steps,
		Message: "this value becomes empty, which server-side apply turns into null, so the update would fail or store null",
	}}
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
