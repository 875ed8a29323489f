package generate

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

// valueDrawer makes values that a shape allows.
type valueDrawer struct{ random *rand.Rand }

var scalars = map[shapeKind]items{
	text:        {"red", "green", "blue", ""},
	integer:     {int64(0), int64(1), int64(7)},
	number:      {0.25, 0.1, int64(3)},
	boolean:     {true, false},
	intOrString: {int64(80), int64(443), "http", "25%", int64(34359738368)},
}

func (d valueDrawer) draw(s shape) stack.Value {
	switch s.kind {
	case untyped:
		return d.anything(2)
	case openObject:
		return d.anyEntries(1)
	case list:
		drawn := items{}
		for range pick(d.random, []int{0, 1, 1, 1, 2, 2, 3}) {
			drawn = append(drawn, d.draw(s.parts[0]))
		}
		return drawn
	case object, openWithFields, mapping:
		drawn := entries{}
		for key, part := range s.keys {
			if d.random.IntN(3) > 0 {
				drawn[key] = d.draw(part)
			}
		}
		return drawn
	default:
		return pick(d.random, scalars[s.kind])
	}
}

// keys yields each key that a value of an object or a map may have, with its shape.
func (s shape) keys(yield func(string, shape) bool) {
	names, parts := fieldNames[:len(s.parts)], s.parts
	switch s.kind {
	case mapping:
		names, parts = entryNames, slices.Repeat(parts, len(entryNames))
	case openWithFields:
		names, parts = slices.Concat(names, []string{"unnamed"}), slices.Concat(parts, []shape{{kind: untyped}})
	default:
	}
	for i, name := range names {
		if !yield(name, parts[i]) {
			return
		}
	}
}

func (d valueDrawer) anything(depth int) stack.Value {
	switch choice := d.random.IntN(6); {
	case depth > 0 && choice < 2:
		return d.anyEntries(depth - 1)
	case depth > 0 && choice == 2:
		return items{d.anything(depth - 1), d.anything(depth - 1)}[:d.random.IntN(3)]
	}
	return pick(d.random, items{"red", "blue", int64(2), true})
}

func (d valueDrawer) anyEntries(depth int) entries {
	drawn := entries{}
	for _, key := range []string{"one", "two"} {
		if d.random.IntN(3) > 0 {
			drawn[key] = d.anything(depth)
		}
	}
	return drawn
}

// change returns a value's next release, which keeps most of it, since that is where stale values hide.
func (d valueDrawer) change(s shape, value stack.Value) stack.Value {
	changes := func() bool { return d.random.Float64() < changeRate }
	switch s.kind {
	case list:
		next := items{}
		for _, item := range value.(items) {
			if !changes() {
				next = append(next, d.change(s.parts[0], item))
			}
		}
		if changes() {
			next = slices.Insert(next, 0, d.draw(s.parts[0]))
		}
		return next
	case object, openWithFields, mapping:
		next := maps.Clone(value.(entries))
		for key, part := range s.keys {
			switch old, toggles := next[key], changes(); {
			case old == nil && toggles:
				next[key] = d.draw(part)
			case toggles:
				delete(next, key)
			case old != nil:
				next[key] = d.change(part, old)
			}
		}
		return next
	default:
		if changes() {
			return d.draw(s)
		}
		return value
	}
}
