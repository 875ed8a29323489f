package resource

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

// PlaceOf spells a path so that it is the same in the next release. It names list items by their name where they have one, since their positions change.
func PlaceOf(root *tree.Node, path tree.Path) string {
	id := object.Identify(root)
	steps := []string{id.Kind, id.Name}
	for i, step := range path {
		key, isKey := step.Key()
		if !isKey {
			key = cmp.Or(tree.Text(tree.Find(root, path[:i+1])[0].Value, "name"), strconv.Itoa(step.Index()))
		}
		if i > 0 || key != "data" && key != "stringData" {
			steps = append(steps, key)
		}
	}
	return strings.Join(steps, "/")
}

// Placed is a scalar of an object.
type Placed struct {
	Place string
	Path  tree.Path
	Value *tree.Node
}

// Scalars returns those of a manifest, which may be nil, in order.
func Scalars(root *tree.Node) (found []Placed) {
	if root == nil {
		return nil
	}
	tree.Walk(root, func(path tree.Path, n *tree.Node) bool {
		if entries := hcl.Entries(n); entries != n && len(path) == 1 { // a Secret's data
			for key, value := range tree.Fields(entries) {
				below := slices.Clone(path).Key(key)
				found = append(found, Placed{PlaceOf(root, below), below, value})
			}
		} else if tree.IsScalar(n) {
			found = append(found, Placed{PlaceOf(root, path), slices.Clone(path), n})
		}
		return true
	})
	return found
}

// ScalarsByPlace is [Scalars] for looking them up.
func ScalarsByPlace(root *tree.Node) map[string]Placed {
	found := map[string]Placed{}
	for _, scalar := range Scalars(root) {
		found[scalar.Place] = scalar
	}
	return found
}

// IsAnnotation reports whether a path leads to one, of the object or of a template in it.
func IsAnnotation(path tree.Path) bool {
	return len(path) > 1 && path[:len(path)-1].Last() == "annotations"
}

// RestartsPods reports whether a path is an annotation of a pod template, whose only effect is a rollout when it changes.
func RestartsPods(path tree.Path) bool {
	return IsAnnotation(path) && len(path) > 3 && strings.HasSuffix(strings.ToLower(path[:len(path)-3].Last()), "template")
}
