package edit

import (
	"regexp"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// targets are the objects that patches select from. They are indexed by name, so that a patch for each object is not quadratic.
type targets struct {
	// roots has nil for an object that a patch deleted.
	roots  []*tree.Node
	names  []string
	byName map[string][]int
}

func newTargets(roots []*tree.Node) *targets {
	t := &targets{roots: slices.Clone(roots), names: make([]string, len(roots)), byName: map[string][]int{}}
	for i := range roots {
		t.index(i)
	}
	return t
}

// index is called again after a patch, which may have renamed the object.
func (t *targets) index(i int) {
	if name := tree.Text(t.roots[i], "metadata", "name"); name != t.names[i] {
		t.names[i], t.byName[name] = name, append(t.byName[name], i)
	}
}

// candidates returns the objects whose names a valid pattern may match, in order.
func (t *targets) candidates(pattern string) []int {
	prefix, whole := regexp.MustCompile(pattern).LiteralPrefix()
	if whole && prefix != "" {
		return slices.Compact(slices.Sorted(slices.Values(t.byName[prefix])))
	}
	var found []int
	for i, name := range t.names {
		if strings.HasPrefix(name, prefix) {
			found = append(found, i)
		}
	}
	return found
}

func (t *targets) remaining() []*tree.Node {
	return slices.DeleteFunc(t.roots, func(root *tree.Node) bool { return root == nil })
}
