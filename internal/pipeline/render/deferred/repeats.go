package deferred

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

// repeat is a map or a list with entries that stand for each entry of a variable.
type repeat struct {
	parent *tree.Node
	// of holds the variable for each such entry, by its position.
	of map[int]*Variable
}

// findRepeats returns those of an object, the innermost first. It takes the markers out of their keys.
// stray is a variable whose entry shows where nothing can be repeated.
func (t *Table) findRepeats(root *tree.Node) (repeats []repeat, stray *Variable) {
	// visit returns the variable whose entry shows in a value, and that nothing in the value repeats.
	var visit func(n *tree.Node, repeated []string) *Variable
	visit = func(n *tree.Node, repeated []string) (open *Variable) {
		n.Value = t.repeatLines(n.Value, repeated)
		open = t.entryIn(n.Value, repeated)
		own := repeat{n, map[int]*Variable{}}
		for i, child := range n.Content {
			within := repeated
			if tree.IsMap(n) && i%2 == 0 {
				continue
			} else if tree.IsMap(n) {
				if key := t.sole(t.unquoted(n.Content[i-1])); key != nil && key.Part == EachKey {
					own.of[i], within, n.Content[i-1].Value = key, append(slices.Clip(repeated), key.Key), fmt.Sprint("each of ", key.Key, i)
				}
			}
			if v := visit(child, within); v != nil && tree.IsList(n) {
				own.of[i] = v
			} else {
				open = cmp.Or(open, v)
			}
		}
		if len(own.of) > 0 {
			repeats = append(repeats, own)
		}
		return open
	}
	stray = visit(root, nil)
	return repeats, stray
}

// entryIn returns the variable whose entry shows in a text, unless something repeats it already.
func (t *Table) entryIn(text string, repeated []string) (open *Variable) {
	t.each(text, func(s *symbol) bool {
		if v := s.variable; v != nil && v.Part != Whole && !slices.Contains(repeated, v.Key) {
			open = v
		}
		return s.operation != nil && s.operation.function != "range"
	})
	return open
}

// repeatLines has each run of lines that show an entry stand for the same lines for every entry, in a text that has several.
func (t *Table) repeatLines(text string, repeated []string) string {
	if t.entryIn(text, repeated) == nil {
		return text
	}
	lines := strings.Split(t.rewrite(text, func(p piece) string {
		if op := p.symbol.operation; op != nil && strings.Contains(t.Evaluate(p.symbol.operand, nil), "\n") {
			return t.add(symbol{operation: op, operand: t.repeatLines(p.symbol.operand, repeated)})
		}
		return p.text
	}), "\n")
	for i, several := 0, len(lines) > 1; i < len(lines) && several; i++ {
		v, end := t.entryIn(lines[i], repeated), i+1
		if v == nil {
			continue
		}
		for end < len(lines) && cmp.Or(t.entryIn(lines[end], repeated), &Variable{}).Key == v.Key {
			end++
		}
		loop := &operation{function: "range", apply: strings.Clone, expression: `join("\n", [` + asFormat(v.loop()) + "%s])"}
		lines = slices.Replace(lines, i, end, t.add(symbol{operation: loop, operand: strings.Join(lines[i:end], "\n")}))
	}
	return strings.Join(lines, "\n")
}

// asFormat escapes what a format would take for a value, which can stand only within a quoted text.
func asFormat(expression string) string { return strings.ReplaceAll(expression, "%s", `%\u0073`) }

// loop returns the start of an expression that goes through the variable.
func (v *Variable) loop() string {
	return hcl.Expressionf("for %s, %s in %s : ", v.part(EachKey).Reference(), v.part(EachItem).Reference(), v.part(Whole).Reference()).Value
}

// unroll makes the whole map or list an expression, once its values are.
func (r repeat) unroll() {
	join, step, fixed := "concat(", 1, tree.List
	if tree.IsMap(r.parent) {
		join, step, fixed = "merge(", 2, func(content ...*tree.Node) *tree.Node { return &tree.Node{Kind: r.parent.Kind, Content: content} }
	}
	var parts []string
	var pending []*tree.Node
	flush := func() {
		if len(pending) > 0 {
			parts, pending = append(parts, hcl.Inline(fixed(pending...))), nil
		}
	}
	for i := step - 1; i < len(r.parent.Content); i += step {
		v := r.of[i]
		if v == nil {
			pending = append(pending, r.parent.Content[i+1-step:i+1]...)
			continue
		}
		flush()
		loop := "[" + v.loop() + hcl.Inline(r.parent.Content[i]) + "]"
		if step == 2 {
			loop = "{ " + v.loop() + v.part(EachKey).Reference().Value + " => " + hcl.Inline(r.parent.Content[i]) + " }"
		}
		parts = append(parts, loop)
	}
	if flush(); len(parts) > 1 {
		parts[0] = join + strings.Join(parts, ", ") + ")"
	}
	tree.Replace(r.parent, hcl.Expression(parts[0]))
}
