package tree

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
)

type stepKind uint8

const (
	stepKey   stepKind = iota
	stepEntry          // a key that is always written in brackets
	stepIndex
	stepAny
	stepWhere // the items of a list that match key, which is KEY=VALUE
)

// Step is one key, index or wildcard of a Path.
type Step struct {
	kind  stepKind
	key   string
	index int
}

// Key returns the step's key, if it is one.
func (s Step) Key() (string, bool) { return s.key, s.kind == stepKey || s.kind == stepEntry }

func (s Step) picks(item *Node) bool {
	key, value, _ := strings.Cut(s.key, "=")
	return s.kind == stepWhere && Text(item, key) == value
}

// Index returns the step's list index, if it is one.
func (s Step) Index() int { return s.index }

// Path is a place in an object, written a.b[0]["x.y"], with [*] for every item
// or key, [name=a] for the items that have that value, and . for the root.
// Extending a path may reuse its storage, which lets
// a walk run without allocating: clone one that is to be kept.
type Path []Step

// NewPath returns the path of the given keys.
func NewPath(keys ...string) Path {
	path := make(Path, 0, len(keys))
	for _, key := range keys {
		path = path.Key(key)
	}
	return path
}

type pathRoom [32]Step

var pathRooms = sync.Pool{New: func() any { return new(pathRoom) }}

// FromRoot lends a walk the root's path, with room to extend it without allocating.
func FromRoot(walk func(root Path)) {
	room := pathRooms.Get().(*pathRoom)
	walk(room[:0])
	pathRooms.Put(room)
}

// Key extends p by a key.
func (p Path) Key(key string) Path { return append(p, Step{kind: stepKey, key: key}) }

// Entry extends p by a key in brackets, as Terraform spells the key of a map type.
func (p Path) Entry(key string) Path { return append(p, Step{kind: stepEntry, key: key}) }

// Index extends p by a list index.
func (p Path) Index(i int) Path { return append(p, Step{kind: stepIndex, index: i}) }

// Any extends p by every item or key.
func (p Path) Any() Path { return append(p, Step{kind: stepAny}) }

// Last returns p's last key, or "" if it does not end in one.
func (p Path) Last() string {
	if len(p) == 0 {
		return ""
	}
	return p[len(p)-1].key
}

// HasWildcard reports whether p holds a [*] or a [key=value].
func (p Path) HasWildcard() bool {
	return slices.ContainsFunc(p, func(s Step) bool { return s.kind == stepAny || s.kind == stepWhere })
}

// IsTraversal reports whether Terraform would read p's text as the same steps.
// It takes a key in brackets for a map's, which an object's attribute never matches.
func (p Path) IsTraversal() bool {
	return !slices.ContainsFunc(p, func(s Step) bool { return s.kind >= stepAny || s.kind == stepKey && !IsIdentifier(s.key) })
}

// AboveEntries returns p up to its first key of a map type.
func (p Path) AboveEntries() Path {
	if i := slices.IndexFunc(p, func(s Step) bool { return s.kind == stepEntry }); i >= 0 {
		return p[:i]
	}
	return p
}

// HasPrefix reports whether p is at or below prefix.
func (p Path) HasPrefix(prefix Path) bool {
	return len(p) >= len(prefix) && slices.Equal(p[:len(prefix)], prefix)
}

func (p Path) String() string {
	if len(p) == 0 {
		return "."
	}
	var b strings.Builder
	for i, s := range p {
		switch {
		case s.kind == stepAny:
			b.WriteString("[*]")
		case s.kind == stepWhere:
			b.WriteString("[" + s.key + "]")
		case s.kind == stepIndex:
			b.WriteString("[" + strconv.Itoa(s.index) + "]")
		case s.kind == stepEntry || !IsIdentifier(s.key):
			b.WriteString("[" + strconv.Quote(s.key) + "]")
		case i > 0:
			b.WriteString("." + s.key)
		default:
			b.WriteString(s.key)
		}
	}
	return b.String()
}

// IsIdentifier reports whether key can stand unquoted in a path and in HCL.
func IsIdentifier(key string) bool {
	for i := range len(key) {
		c := key[i]
		letter := c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c == '_'
		later := c >= '0' && c <= '9' || c == '-'
		if !letter && (i == 0 || !later) {
			return false
		}
	}
	return key != ""
}

// ParsePath reads the form that String writes. A leading dot is allowed.
func ParsePath(text string) (Path, error) {
	invalid := fmt.Errorf(`%q is not a path: write it like spec.ports[0].name, spec.items[*], spec.containers[name=app] or metadata.labels["a.b/c"]`, text)
	if text == "" {
		return nil, invalid
	}
	var path Path
	for rest := strings.TrimPrefix(text, "."); rest != ""; {
		var ok bool
		if path, rest, ok = cutStep(path, rest); !ok || rest == "." {
			return nil, invalid
		}
		if rest != "" && rest[0] != '.' && rest[0] != '[' {
			return nil, invalid
		}
		rest = strings.TrimPrefix(rest, ".")
	}
	return slices.Clip(path), nil
}

func cutStep(path Path, text string) (_ Path, rest string, ok bool) {
	inside, bracketed := strings.CutPrefix(text, "[")
	if !bracketed {
		end := strings.IndexAny(text+".", ".[]")
		return path.Key(text[:end]), text[end:], end > 0
	}
	if quoted, err := strconv.QuotedPrefix(inside); err == nil {
		key, err := strconv.Unquote(quoted)
		rest, ok = strings.CutPrefix(inside[len(quoted):], "]")
		return path.Key(key), rest, ok && err == nil
	}
	inside, rest, ok = strings.Cut(inside, "]")
	if inside == "*" {
		return path.Any(), rest, ok
	}
	if key, value, picks := strings.Cut(inside, "="); picks {
		return append(path, Step{kind: stepWhere, key: key + "=" + strings.Trim(value, `"'`)}), rest, ok && IsIdentifier(key)
	}
	i, err := strconv.Atoi(inside)
	return path.Index(i), rest, ok && err == nil && i >= 0
}

// MustParsePath is ParsePath for a path that is written in the source.
func MustParsePath(text string) Path {
	path, err := ParsePath(text)
	if err != nil {
		panic(err)
	}
	return path
}
