// Package edit makes the user's own changes to the objects. It runs before the
// rules, so that they normalize what it adds and do not report what it removes.
package edit

import (
	"fmt"
	"slices"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/kube/selection"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/pipeline/render"
	"github.com/vendorize/vendorize/internal/pipeline/report"
)

// Editor edits the objects of one run.
type Editor struct {
	Spec config.Spec
	// PatchFiles holds the content of each file that a patch names.
	PatchFiles map[string][]byte
	// References are the objects that are read and not emitted. Their CRDs tell scopes.
	References []*tree.Node
	Variables  *Variables
	// Charts know the markers in the objects.
	Charts render.Charts
	// Notes takes the findings, and must have none yet.
	Notes *report.Notes
}

// Apply edits the objects in place, and returns those that still exist.
func (e Editor) Apply(roots []*tree.Node) ([]*tree.Node, error) {
	if len(e.Spec.Patches)+len(e.Spec.Objects)+len(e.Spec.Images)+len(e.Spec.Registries)+len(e.Spec.Variables) == 0 {
		return roots, nil
	}
	scopes := selection.Scopes{Definitions: crd.NewIndex(slices.Concat(e.References, roots)), Namespace: e.Spec.Namespace}
	all, copied := newTargets(roots, scopes), 0
	for i, entry := range e.Spec.Patches {
		name, text := fmt.Sprintf("patches[%d]", i), []byte(entry.Patch)
		if entry.Path != "" {
			name, text = entry.Path, e.PatchFiles[entry.Path]
		}
		patches, err := parsePatches(name, text, entry.Target)
		if err != nil {
			return nil, err
		}
		for _, p := range patches {
			if err := e.Variables.markPatch(name, p.body); err != nil {
				return nil, err
			}
			p.isVariable = e.Variables.isToken
			if err = e.applyPatch(name, p, all, scopes, &copied); err != nil {
				return nil, err
			}
		}
	}
	roots = all.remaining()
	e.Spec = e.Variables.markImages()
	images := e.rewriteImages(roots)
	if err := e.removePaths(roots, scopes); err != nil {
		return nil, err
	}
	e.reportImages(images, roots, scopes)
	e.Variables.setTargets(roots, scopes, e.Charts, e.Notes)
	e.Variables.resolve(roots, e.Charts, e.Notes)
	e.Notes.Respell(e.Variables.readable().Replace)
	e.Notes.Respell(e.Charts.Readable)
	return roots, nil
}

func (e Editor) applyPatch(name string, p patch, all *targets, scopes selection.Scopes, copied *int) error {
	matched := false
	for _, i := range all.candidates(p.name, p.namespace) {
		root := all.roots[i]
		if root == nil {
			continue
		}
		matches, err := p.matches(root, scopes)
		exists := true
		if matches {
			matched = true
			e.Notes.Add(filters.Info, report.RuleOverrides, root, name+" selects the object", "apply the patch").Fixed = true
			exists, err = p.apply(root, copied)
		}
		if err != nil {
			return fmt.Errorf("%s: cannot patch %s: %w", name, object.Identify(root), err)
		}
		if all.index(i); !exists {
			all.roots[i] = nil
		}
	}
	if !matched {
		return fmt.Errorf("%s: the patch matches no object; the vendor may have renamed or removed its target", name)
	}
	return nil
}
