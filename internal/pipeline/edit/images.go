package edit

import (
	"fmt"
	"maps"
	"slices"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/kube/image"
	"github.com/vendorize/vendorize/internal/kube/selection"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/support/parallel"
)

// imageEdit is the images and registries of one run.
type imageEdit struct {
	renames *renames
	mirrors *mirrors
	// reached holds the image fields of pod templates.
	reached map[*tree.Node]bool
}

func (x *imageEdit) rewrite(old image.Reference) image.Reference {
	next := x.renames.apply(old)
	next.Name = x.mirrors.apply(next.Name, image.FullName(next.Name))
	return next
}

// rewriteImages changes the images of pod templates. It returns nil if the spec asks for no change.
func (e Editor) rewriteImages(roots []*tree.Node) *imageEdit {
	if len(e.Spec.Images)+len(e.Spec.Registries) == 0 {
		return nil
	}
	x := &imageEdit{newRenames(e.Spec.Images), newMirrors(e.Spec.Registries), map[*tree.Node]bool{}}
	for _, root := range roots {
		if object.Identify(root).GroupKind() == object.CRD {
			continue
		}
		tree.Walk(root, func(path tree.Path, n *tree.Node) bool {
			if !tree.IsString(n) || n.Value == "" || !isPodImage(path) {
				return true
			}
			x.reached[n] = true
			old := image.Parse(n.Value)
			if next := x.rewrite(old); next != old {
				tree.Replace(n, tree.String(next.String()))
				finding := e.Notes.Add(filters.Info, report.RuleImages, root, "the configuration changes this image", "rewrite it")
				finding.Path, finding.Fixed = path.String(), true
			}
			return true
		})
	}
	return x
}

// isPodImage goes by keys alone, so that it finds pod templates in resources whose schema is not known.
func isPodImage(path tree.Path) bool {
	inItemOf := func(depth int, lists ...string) bool {
		if len(path) < depth+2 {
			return false
		}
		_, isKey := path[len(path)-depth-1].Key()
		return !isKey && slices.Contains(lists, path[:len(path)-depth-1].Last())
	}
	switch path.Last() {
	case "image":
		return inItemOf(1, "containers", "initContainers", "ephemeralContainers")
	case "reference":
		return inItemOf(2, "volumes") && path[:len(path)-1].Last() == "image"
	}
	return false
}

// reportImages warns of what the edit missed. It runs last, so that it is silent about what the user removes or leaves out.
func (e Editor) reportImages(x *imageEdit, roots []*tree.Node, scopes selection.Scopes) {
	if x == nil {
		return
	}
	finder := scopes.NewFinder(parallel.Map(roots, object.Identify))
	include, _ := object.ParseSelectors(e.Spec.Include)
	exclude, _ := object.ParseSelectors(e.Spec.Exclude)
	included, excluded := finder.FindAny(include), finder.FindAny(exclude)
	for i, root := range roots {
		if (len(include) == 0 || included[i]) && !excluded[i] {
			e.warnOfMentions(x, root)
		}
	}
	unused := func(key, name string) {
		e.Notes.Add(filters.Warning, report.RuleImages, nil, fmt.Sprintf("%q in %s matches no image", name, key),
			"check its spelling, or remove it if the vendor no longer uses it")
	}
	for i, entry := range e.Spec.Images {
		if !x.renames.used[i] {
			unused("images", entry.Name)
		}
	}
	for _, prefix := range slices.Sorted(maps.Keys(e.Spec.Registries)) {
		if !x.mirrors.used[prefix] {
			unused("registries", prefix)
		}
	}
}
