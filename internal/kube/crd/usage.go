package crd

import "github.com/vendorize/vendorize/internal/manifest/tree"

// Usage is the keys that resources use at one place, and below it.
type Usage struct {
	keys  map[string]*Usage
	items *Usage
	// types holds the JSON types that were seen here, null apart.
	types map[string]bool
	// mixed holds, at the root, the paths that Declare left untyped because not all of their values were maps.
	mixed []tree.Path
}

func (u *Usage) saw(jsonType string) {
	if u.types == nil {
		u.types = map[string]bool{}
	}
	u.types[jsonType] = true
}

func (u *Usage) onlyMaps() bool { return len(u.types) == 0 || len(u.types) == 1 && u.types["object"] }

// elements returns the usage of all items or entries together.
func (u *Usage) elements() *Usage {
	all := &Usage{}
	all.merge(u.item())
	for _, value := range u.keys {
		all.merge(value)
	}
	return all
}

func (u *Usage) key(key string) *Usage {
	if u.keys[key] == nil {
		if u.keys == nil {
			u.keys = map[string]*Usage{}
		}
		u.keys[key] = &Usage{}
	}
	return u.keys[key]
}

func (u *Usage) item() *Usage {
	if u.items == nil {
		u.items = &Usage{}
	}
	return u.items
}

// Add records the keys of a resource.
func (u *Usage) Add(value *tree.Node) {
	if !tree.IsNull(value) {
		u.saw(jsonType(value))
	}
	for key, child := range tree.Fields(value) {
		u.key(key).Add(child)
	}
	for _, item := range tree.Items(value) {
		u.item().Add(item)
	}
}

// AddPath records a key that an earlier Declare returned.
func (u *Usage) AddPath(path tree.Path) { u.at(path) }

// Mixed returns the paths at which Declare found both maps and other values.
func (u *Usage) Mixed() []tree.Path { return u.mixed }

// AddMixed records a path that an earlier Mixed returned, since a live resource may still have another value there.
func (u *Usage) AddMixed(path tree.Path) { u.at(path).saw("other") }

func (u *Usage) at(path tree.Path) *Usage {
	for _, step := range path {
		if key, isKey := step.Key(); isKey {
			u = u.key(key)
		} else {
			u = u.item()
		}
	}
	return u
}

func (u *Usage) merge(from *Usage) {
	for seen := range from.types {
		u.saw(seen)
	}
	for key, child := range from.keys {
		u.key(key).merge(child)
	}
	if from.items != nil {
		u.item().merge(from.items)
	}
}
