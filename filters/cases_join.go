package filters

import (
	"slices"
	"strconv"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

// row is what one combination of cases has at a place. Its value is nil if it has nothing there.
type row struct {
	picks facts.Picks
	value *tree.Node
}

// choice has a row for each combination that can get to a place.
type choice []row

const always, never = "true", "false"

func (c choice) present() choice {
	return slices.DeleteFunc(slices.Clone(c), func(r row) bool { return r.value == nil })
}

func (c choice) below(part func(*tree.Node) *tree.Node) choice {
	parts := slices.Clone(c)
	for i := range parts {
		parts[i].value = part(c[i].value)
	}
	return parts
}

// join returns one value for rows that all have one. Each condition stands as deep as it can, and names only the variables that matter there.
func (c choice) join(splits []*facts.Split) *tree.Node {
	first := c[0].value
	if !slices.ContainsFunc(c, func(r row) bool { return !tree.Equal(r.value, first) }) {
		return tree.Clone(first)
	}
	if slices.ContainsFunc(c, func(r row) bool { return !areAlike(r.value, first) }) {
		return c.choose(splits)
	}
	if tree.IsList(first) {
		items := tree.List()
		for i := range first.Content {
			items.Content = append(items.Content, c.below(func(n *tree.Node) *tree.Node { return n.Content[i] }).join(splits))
		}
		return items
	}
	entries := tree.Map()
	for _, r := range c {
		for _, key := range tree.Keys(r.value) {
			if tree.Get(entries, key) != nil {
				continue
			}
			values := c.below(func(n *tree.Node) *tree.Node { return tree.Get(n, key) })
			value := values.present().join(splits)
			if absent := values.condition(splits, func(r row) bool { return r.value == nil }); absent != never {
				value = hcl.Optional(absent, value)
			}
			tree.Append(entries, key, value)
		}
	}
	return entries
}

// areAlike reports whether two values can be joined part by part.
func areAlike(a, b *tree.Node) bool {
	if tree.IsList(a) && tree.IsList(b) {
		return slices.EqualFunc(a.Content, b.Content, func(x, y *tree.Node) bool { return tree.Text(x, "name") == tree.Text(y, "name") })
	}
	return tree.IsMap(a) && tree.IsMap(b) || tree.Equal(a, b)
}

// choose picks by an index, since the two results of a condition would be converted to one type.
func (c choice) choose(splits []*facts.Split) *tree.Node {
	options, index := tree.List(), ""
	for rest := c; len(rest) > 0; {
		first := rest[0].value
		isAlike := func(r row) bool { return areAlike(r.value, first) }
		if condition := rest.condition(splits, isAlike); condition != always {
			index += condition + " ? " + strconv.Itoa(tree.Len(options)) + " : "
		} else {
			index += strconv.Itoa(tree.Len(options))
		}
		alike := slices.DeleteFunc(slices.Clone(rest), func(r row) bool { return !isAlike(r) })
		options.Content, rest = append(options.Content, alike.join(splits)), slices.DeleteFunc(slices.Clone(rest), isAlike)
	}
	return hcl.Expression(hcl.Inline(options) + "[" + index + "]")
}

// condition returns the expression that holds for some of the rows, and for none of the others.
func (c choice) condition(splits []*facts.Split, holds func(row) bool) string {
	switch {
	case !slices.ContainsFunc(c, holds):
		return never
	case !slices.ContainsFunc(c, func(r row) bool { return !holds(r) }):
		return always
	}
	split := splits[0]
	var rests []string
	casesOf := map[string][]string{}
	for position, condition := range split.Conditions {
		if within := slices.DeleteFunc(slices.Clone(c), func(r row) bool { return r.picks[split] != position }); len(within) > 0 {
			rest := within.condition(splits[1:], holds)
			if casesOf[rest] == nil {
				rests = append(rests, rest)
			}
			casesOf[rest] = append(casesOf[rest], condition)
		}
	}
	if len(rests) == 1 {
		return rests[0]
	}
	var terms []string
	for _, rest := range rests {
		switch own := strings.Join(casesOf[rest], " || "); rest {
		case never:
		case always:
			terms = append(terms, own)
		default:
			terms = append(terms, "("+own+") && ("+rest+")")
		}
	}
	return strings.Join(terms, " || ")
}
