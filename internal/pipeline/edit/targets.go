package edit

import (
	"regexp"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/kube/selection"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// targets are the objects that patches select from. They are indexed, so that a patch for each object is not quadratic.
type targets struct {
	// roots has nil for an object that a patch deleted.
	roots   []*tree.Node
	scopes  selection.Scopes
	places  []place
	byName  map[string][]int
	byPlace map[place][]int
}

// place has no namespace for an object that a patch for any namespace may match.
type place struct{ name, namespace string }

func newTargets(roots []*tree.Node, scopes selection.Scopes) *targets {
	t := &targets{roots: slices.Clone(roots), scopes: scopes, places: make([]place, len(roots)), byName: map[string][]int{}, byPlace: map[place][]int{}}
	for i := range roots {
		t.index(i)
	}
	return t
}

// index is called again after a patch, which may have renamed the object.
func (t *targets) index(i int) {
	id := t.scopes.Locate(object.Identify(t.roots[i]))
	if at := (place{id.Name, id.Namespace}); at != t.places[i] {
		t.places[i], t.byName[id.Name], t.byPlace[at] = at, append(t.byName[id.Name], i), append(t.byPlace[at], i)
	}
}

// candidates returns the objects that patterns may match, in order.
func (t *targets) candidates(name, namespace *regexp.Regexp) []int {
	prefix, whole := name.LiteralPrefix()
	if whole && prefix != "" {
		found := t.byName[prefix]
		if namespace, whole := namespace.LiteralPrefix(); whole && namespace != "" {
			found = slices.Concat(t.byPlace[place{prefix, namespace}], t.byPlace[place{name: prefix}])
		}
		return slices.Compact(slices.Sorted(slices.Values(found)))
	}
	var found []int
	for i, at := range t.places {
		if strings.HasPrefix(at.name, prefix) {
			found = append(found, i)
		}
	}
	return found
}

func (t *targets) remaining() []*tree.Node {
	return slices.DeleteFunc(t.roots, func(root *tree.Node) bool { return root == nil })
}
