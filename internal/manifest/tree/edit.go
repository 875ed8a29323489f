package tree

import "slices"

// Append adds a key that the map m does not have yet.
func Append(m *Node, key string, value *Node) {
	m.Content = append(m.Content, String(key), value)
}

// Set gives key the value in the map m, keeping the key's place and comments.
func Set(m *Node, key string, value *Node) {
	if i := keyIndex(m, key); i >= 0 {
		Replace(m.Content[i+1], value)
	} else if IsMap(m) {
		Append(m, key, value)
	}
}

// SetDefault sets key unless it has a value already.
func SetDefault(m *Node, key string, value *Node) {
	if IsAbsent(Get(m, key)) {
		Set(m, key, value)
	}
}

// SetAfter is Set, but puts a new key straight after the key called anchor.
func SetAfter(m *Node, anchor, key string, value *Node) {
	i := keyIndex(m, anchor)
	if i < 0 || keyIndex(m, key) >= 0 {
		Set(m, key, value)
		return
	}
	m.Content = slices.Insert(m.Content, i+2, String(key), value)
}

// Replace gives n the data of value, and keeps n's position and comments.
func Replace(n, value *Node) {
	n.Kind, n.Style, n.Tag, n.Value, n.Content = value.Kind, value.Style, value.Tag, value.Value, value.Content
}

// Ensure returns the map at keys, making the maps that are missing or null. It
// returns nil if another type is in the way, so that no data is overwritten.
func Ensure(m *Node, keys ...string) *Node {
	for _, key := range keys {
		SetDefault(m, key, Map())
		if m = Get(m, key); !IsMap(m) {
			return nil
		}
	}
	return m
}

// Rename changes a key, keeping its place, and reports whether it was there.
func Rename(m *Node, from, to string) bool {
	if keyIndex(m, from) < 0 {
		return false
	}
	Delete(m, to)
	m.Content[keyIndex(m, from)].Value = to
	return true
}

// Delete removes key from the map m and returns its value, or nil.
func Delete(m *Node, key string) (removed *Node) {
	if removed = Get(m, key); removed != nil {
		DeleteFunc(m, func(k string, _ *Node) bool { return k == key })
	}
	return removed
}

// DeleteFunc removes the fields of the map m that drop selects. Comments that
// follow a removed field are not about it, so they pass to a neighbour.
func DeleteFunc(m *Node, drop func(key string, value *Node) bool) {
	if !IsMap(m) {
		return
	}
	kept := 0
	for i := 0; i+1 < len(m.Content); i += 2 {
		key, value := m.Content[i], m.Content[i+1]
		switch {
		case !drop(key.Value, value):
			m.Content[kept], m.Content[kept+1] = key, value
			kept += 2
		case kept > 0:
			m.Content[kept-2].FootComment = JoinComments(m.Content[kept-2].FootComment, key.FootComment)
		default:
			m.HeadComment = JoinComments(m.HeadComment, key.FootComment)
		}
	}
	m.Content = m.Content[:kept]
}

// JoinComments puts two comments, either of which may be empty, on consecutive lines.
func JoinComments(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "\n" + second
}

// Prune removes the given values from the maps and lists below root.
func Prune(root *Node, doomed map[*Node]bool) {
	if len(doomed) == 0 {
		return
	}
	Walk(root, func(_ Path, n *Node) bool {
		DeleteFunc(n, func(_ string, value *Node) bool { return doomed[value] })
		if IsList(n) {
			n.Content = slices.DeleteFunc(n.Content, func(item *Node) bool { return doomed[item] })
		}
		return true
	})
}

// ForgetLines takes from n and all below it their places in a file.
func ForgetLines(n *Node) {
	n.Line = 0
	for _, child := range n.Content {
		ForgetLines(child)
	}
}
