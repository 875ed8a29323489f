package generate

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/e2e/internal/stack"
)

type (
	entries = map[string]stack.Value
	items   = []stack.Value
	// versions holds a value in the old release and in the new one. Nil means that it is absent.
	versions [2]stack.Value
)

// changeRate is the chance of each single change. It leaves most of an object alone, where stale values can hide.
const changeRate = 0.25

// drawer turns a template into both releases at once. pairs.yaml describes the notation.
type drawer struct {
	random    *rand.Rand
	variables entries
}

func (d drawer) changes() bool { return d.random.Float64() < changeRate }

func (d drawer) draw(template stack.Value) versions {
	switch template := template.(type) {
	case entries:
		return d.choiceOrMap(template)
	case items:
		return d.listOf(template)
	case string:
		if value, isVariable := d.variables[template]; isVariable {
			return versions{value, value}
		}
	}
	return versions{template, template}
}

func (d drawer) choiceOrMap(template entries) versions {
	switch {
	case template["$one"] != nil:
		return d.oneOf(template["$one"].(items))
	case template["$some"] != nil:
		return d.someOf(template["$some"].(items))
	case template["$fixed"] != nil:
		value := d.draw(template["$fixed"])[0]
		return versions{value, value}
	}
	return d.mapOf(template)
}

func (d drawer) oneOf(alternatives items) versions {
	order := d.random.Perm(len(alternatives))
	drawn := d.draw(alternatives[order[0]])
	if d.changes() {
		drawn[1] = d.draw(alternatives[order[1]])[1]
	}
	return drawn
}

// someOf draws each candidate once, so that an item that moves is still mostly itself.
func (d drawer) someOf(candidates items) versions {
	var old, next items
	for position, i := range d.random.Perm(len(candidates)) {
		drawn, present := d.draw(candidates[i]), d.random.IntN(2) == 0
		if present || len(old) == 0 && position == len(candidates)-1 {
			old = append(old, drawn[0])
		}
		if present != d.changes() || len(next) == 0 && position == len(candidates)-1 {
			next = append(next, drawn[1])
		}
	}
	if d.changes() {
		d.random.Shuffle(len(next), func(i, j int) { next[i], next[j] = next[j], next[i] })
	}
	return versions{old, next}
}

func (d drawer) listOf(template items) versions {
	old, next := items{}, items{}
	for _, item := range template {
		drawn := d.draw(item)
		old, next = append(old, drawn[0]), append(next, drawn[1])
	}
	return versions{old, next}
}

func (d drawer) mapOf(template entries) versions {
	both := [2]entries{{}, {}}
	for _, key := range slices.Sorted(maps.Keys(template)) {
		name, optional := strings.CutSuffix(key, "~")
		child := template[key]
		if optional {
			child = entries{"$one": items{nil, child}}
		}
		for release, value := range d.draw(child) {
			if name == "$mix" {
				mixed, _ := value.(entries)
				maps.Copy(both[release], mixed)
			} else if value != nil {
				both[release][name] = value
			}
		}
	}
	return versions{both[0], both[1]}
}
