package tree

import "iter"

// Get follows keys down from n. It returns nil where there is no such value.
func Get(n *Node, keys ...string) *Node {
	for _, key := range keys {
		i := keyIndex(n, key)
		if i < 0 {
			return nil
		}
		n = n.Content[i+1]
	}
	return n
}

// Text returns the scalar at keys as text, or "" if there is none.
func Text(n *Node, keys ...string) string {
	if n = Get(n, keys...); IsScalar(n) && !IsNull(n) {
		return n.Value
	}
	return ""
}

// Items returns the items of a list, and nothing for any other node.
func Items(n *Node) []*Node {
	if !IsList(n) {
		return nil
	}
	return n.Content
}

// Fields yields a map's keys and values in order, and nothing for any other node.
func Fields(n *Node) iter.Seq2[string, *Node] {
	return func(yield func(string, *Node) bool) {
		if !IsMap(n) {
			return
		}
		for i := 0; i+1 < len(n.Content); i += 2 {
			if !yield(n.Content[i].Value, n.Content[i+1]) {
				return
			}
		}
	}
}

// Keys returns a map's keys in order.
func Keys(n *Node) []string {
	var keys []string
	for key := range Fields(n) {
		keys = append(keys, key)
	}
	return keys
}

// Lookup returns Get for one map, indexed where a scan for each key would be quadratic.
func Lookup(n *Node) func(key string) *Node {
	const scanUpTo = 32
	if Len(n) <= scanUpTo {
		return func(key string) *Node { return Get(n, key) }
	}
	index := make(map[string]*Node, Len(n))
	for key, value := range Fields(n) {
		index[key] = value
	}
	return func(key string) *Node { return index[key] }
}

// Walk calls visit for n and all that is below it, parents first, for as long
// as visit returns true. The path is valid only during the call.
func Walk(n *Node, visit func(path Path, n *Node) bool) {
	FromRoot(func(root Path) { walk(root, n, visit) })
}

func walk(path Path, n *Node, visit func(Path, *Node) bool) {
	if !visit(path, n) {
		return
	}
	for key, value := range Fields(n) {
		walk(path.Key(key), value, visit)
	}
	for i, item := range Items(n) {
		walk(path.Index(i), item, visit)
	}
}

func keyIndex(n *Node, key string) int {
	if IsMap(n) {
		for i := 0; i+1 < len(n.Content); i += 2 {
			if n.Content[i].Value == key {
				return i
			}
		}
	}
	return -1
}
