package deferred

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

// A text may hold several generated values, as a program's configuration does. Their positions change between
// releases, so each is known by the words that lead to it.

// gap stands for a generated value in an outline.
const gap = "\x00"

// outline returns a text with a gap for each generated value, and without its encodings.
func (t *Table) outline(text string) (outline string, values []*recipe) {
	outline = t.rewrite(text, func(p piece) string {
		switch s := p.symbol; {
		case s.recipe != nil:
			values = append(values, s.recipe)
			return gap
		case s.operation != nil:
			inner, within := t.outline(s.operand)
			values = append(values, within...)
			return inner
		}
		return ""
	})
	return outline, values
}

// labelsOf returns ever shorter names for each gap of an outline. The first has the words of the headings and of the line so far, and the last only one word.
func labelsOf(outline string) (labels [][3]string) {
	type heading struct {
		indent int
		words  string
	}
	var headings []heading
	for line := range strings.Lines(outline) {
		text := strings.TrimLeft(line, " \t")
		indent := len(line) - len(text)
		if strings.TrimSpace(text) == "" || text[0] == '#' && !strings.Contains(text, gap) {
			continue
		} else if text[0] == '[' && indent == 0 { // a section of INI or TOML
			indent = -1
		}
		headings = slices.DeleteFunc(headings, func(h heading) bool { return h.indent >= indent })
		above := strings.Join(parallel.Map(headings, func(h heading) string { return h.words }), "/")
		leads := strings.Split(text, gap)
		for _, lead := range leads[:len(leads)-1] {
			words := append([]string{""}, wordsOf(lead)...)
			last := words[len(words)-1]
			labels = append(labels, [3]string{above + strings.Join(words, " "), above + " " + last, last})
		}
		headings = append(headings, heading{indent, strings.Join(wordsOf(text), " ")})
	}
	return labels
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.", r)
	})
}

// labelled is a generated value by one of its labels.
type labelled[Value comparable] map[string][]Value

func byLabel[Value comparable](outline string, values []Value, length int) labelled[Value] {
	found := labelled[Value]{}
	for i, labels := range labelsOf(outline) {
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
		earlier, addresses := hcl.Outline(text.earlier, gap)
		if len(addresses) == 0 || len(values) == 1 && len(addresses) == 1 {
			continue
		}
		for length := range 3 {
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

// earlierAt returns what the earlier output has at a place of an object, or null.
func (r *Resolver) earlierAt(root *tree.Node, place string) *tree.Node {
	found := tree.Null()
	id := object.Identify(root)
	before := r.Earlier.Object(id)
	if before.ID.Kind == "" {
		id.Namespace = r.Namespace
		before = r.Earlier.Object(id)
	}
	if manifest := before.Written().Manifest; manifest != nil {
		tree.Walk(manifest, func(path tree.Path, n *tree.Node) bool {
			if tree.IsUnknown(n) && placeOf(manifest, path) == place {
				found = n
			}
			return true
		})
	}
	return found
}
