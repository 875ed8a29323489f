package deferred

import (
	"maps"
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// A text may hold several generated values, as a program's configuration does. Their positions change between
// releases, so each is known by the words that lead to it.

// outline returns a text with a gap for each generated value, and without its encodings.
func (t *Table) outline(text string) (outline string, values []*recipe) {
	outline = t.rewrite(text, func(p piece) string {
		switch s := p.symbol; {
		case s.recipe != nil:
			values = append(values, s.recipe)
			return hcl.Gap
		case s.operation != nil:
			inner, within := t.outline(s.operand)
			values = append(values, within...)
			return inner
		}
		return ""
	})
	return outline, values
}

// labelled is a generated value by one of its labels.
type labelled[Value comparable] map[string][]Value

func byLabel[Value comparable](outline string, values []Value, length int) labelled[Value] {
	found := labelled[Value]{}
	for i, labels := range hcl.Labels(outline) {
		if label := labels[length]; i < len(values) && !slices.Contains(found[label], values[i]) {
			found[label] = append(found[label], values[i])
		}
	}
	return found
}

// claimByLabel gives each value in a text the address that the earlier output has behind the same words.
// It returns the values whose place has gained or lost one, and that no label decides.
func (r *Resolver) claimByLabel(claim func(*recipe, string)) (doubtful []*recipe) {
	for _, text := range r.texts {
		outline, values := r.table.outline(text.value)
		earlier, addresses := hcl.Outline(text.earlier)
		if len(addresses) == 0 || len(values) == 1 && len(addresses) == 1 {
			continue
		}
		for length := range len(hcl.Label{}) {
			before, now := byLabel(earlier, addresses, length), byLabel(outline, values, length)
			for _, label := range slices.Sorted(maps.Keys(now)) {
				open := slices.DeleteFunc(now[label], func(made *recipe) bool { return r.addresses[made] != "" })
				if free := slices.DeleteFunc(before[label], func(address string) bool { return r.Taken[address] }); len(open) == 1 && len(free) == 1 && label != "" {
					claim(open[0], free[0])
				}
			}
		}
		open := slices.DeleteFunc(values, func(made *recipe) bool { return r.addresses[made] != "" })
		if free := slices.DeleteFunc(addresses, func(address string) bool { return r.Taken[address] }); len(free) > 0 && len(free) != len(open) {
			doubtful = append(doubtful, open...)
		}
	}
	return doubtful
}

// heldText is a value of an object that holds generated ones, with the expression that the earlier output has in its place.
type heldText struct {
	value   string
	earlier *tree.Node
}

// earlierScalars returns, by place, what the earlier output has in an object.
func (r *Resolver) earlierScalars(root *tree.Node) map[string]resource.Placed {
	if r.earlier[root] == nil {
		id := object.Identify(root)
		before := r.Earlier.Object(id)
		if before.ID.Kind == "" {
			id.Namespace = r.Namespace
			before = r.Earlier.Object(id)
		}
		r.earlier[root] = resource.ScalarsByPlace(before.Written().Manifest)
	}
	return r.earlier[root]
}

// earlierAt returns the expression that the earlier output has at a path of an object, or null.
func (r *Resolver) earlierAt(root *tree.Node, path tree.Path) *tree.Node {
	if found := r.earlierScalars(root)[resource.PlaceOf(root, path)].Value; tree.IsUnknown(found) {
		return found
	}
	return tree.Null()
}
