// Package selection finds the objects that a selector names. Every setting that
// takes a selector goes through it, so that all of them agree.
package selection

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/object"
)

// Scopes tells where objects will be in a cluster.
type Scopes struct {
	Definitions crd.Index
	// Namespace is where a namespaced object that names none will go. Empty is "default".
	Namespace string
}

// Namespaced reports whether a kind lives in a namespace, and whether that is known.
func (s Scopes) Namespaced(kind object.GroupKind) (namespaced, known bool) {
	if builtin.Is(kind) {
		return builtin.Namespaced(kind), true
	}
	definition := s.Definitions[kind]
	return definition != nil && definition.Namespaced, definition != nil
}

// Locate gives an ID the namespace that its object will have. One of unknown scope stays as it is.
func (s Scopes) Locate(id object.ID) object.ID {
	switch namespaced, known := s.Namespaced(id.GroupKind()); {
	case namespaced:
		id.Namespace = cmp.Or(id.Namespace, s.Namespace, "default")
	case known:
		id.Namespace = ""
	}
	return id
}

// Only the kinds of this API have moved to other groups.
const formerGroup, formerAPI = "extensions", "extensions/v1beta1"

// presentGroup returns the ID that an object has once it has left formerAPI.
func presentGroup(id object.ID) object.ID {
	if id.APIVersion == formerAPI {
		lifecycle, _ := builtin.LifecycleOf(id)
		id.APIVersion = cmp.Or(lifecycle.Successor, formerAPI)
	}
	return id
}

// Matches gives one answer for a located object before and after a rule moves it to another group: it
// is in its present group, and in the former one too for a selector that spells out both the kind and that group.
func Matches(selector object.Selector, id object.ID) bool {
	id = presentGroup(id)
	if named := selector.GroupKind(); named.Group == formerGroup && strings.EqualFold(named.Kind, id.Kind) {
		former := id
		if former.APIVersion = formerAPI; presentGroup(former).GroupKind() == id.GroupKind() {
			id = former
		}
	}
	return selector.Matches(id)
}

// Finder answers selectors about a list of objects.
type Finder struct {
	ids []object.ID
	// The indexes keep a selector for each object from being quadratic.
	byName, byNamespace map[string][]int
}

// NewFinder returns a finder for the objects.
func (s Scopes) NewFinder(ids []object.ID) *Finder {
	f := &Finder{ids: make([]object.ID, len(ids)), byName: make(map[string][]int, len(ids)), byNamespace: map[string][]int{}}
	for i, id := range ids {
		name := strings.ToLower(id.Name)
		f.ids[i], f.byName[name] = s.Locate(id), append(f.byName[name], i)
		namespace := strings.ToLower(f.ids[i].Namespace)
		f.byNamespace[namespace] = append(f.byNamespace[namespace], i)
	}
	return f
}

// Find returns the indices of the objects that a selector matches, in order.
func (f *Finder) Find(selector object.Selector) []int {
	name, indexed := selector.Name()
	candidates := f.byName[name]
	if namespace, exact := selector.Namespace(); exact && (!indexed || len(f.byNamespace[namespace]) < len(candidates)) {
		candidates, indexed = f.byNamespace[namespace], true
	}
	if indexed {
		return slices.DeleteFunc(slices.Clone(candidates), func(i int) bool { return !Matches(selector, f.ids[i]) })
	}
	var found []int
	for i, id := range f.ids {
		if Matches(selector, id) {
			found = append(found, i)
		}
	}
	return found
}

// FindAny reports, for each object, whether one of the selectors matches it.
func (f *Finder) FindAny(selectors []object.Selector) []bool {
	found := make([]bool, len(f.ids))
	for _, selector := range selectors {
		for _, i := range f.Find(selector) {
			found[i] = true
		}
	}
	return found
}
