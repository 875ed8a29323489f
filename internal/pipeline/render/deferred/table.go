// Package deferred carries through a chart's templates the values that only Terraform will know:
// variables, and the passwords and certificates that a chart generates. Each travels as a
// marker, which is a short word. Template functions either pass a marker on, give a new one
// that stands for their result, or are recorded as something that Terraform cannot repeat.
package deferred

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strconv"
	"strings"
)

// symbol is what a marker stands for. One of variable, recipe, operation and unrepeatable is set.
type symbol struct {
	variable *Variable

	recipe    *recipe
	attribute string

	operation *operation
	// operand is the text that the operation is applied to. It holds markers.
	operand string

	// unrepeatable says why the value differs at each rendering and no resource can make it.
	unrepeatable string
}

// Table holds the markers of one pass over a chart.
type Table struct {
	prefix  string
	symbols []symbol
	// Template is the one that is being rendered.
	Template string
	// Discards is set while the template's text is no part of the output, as with NOTES.txt.
	Discards bool
	// Decisions is nil for a pass in which no variable has a marker.
	Decisions *Decisions
	// Misuses are the places at which the chart made a decision from a marker.
	Misuses []Misuse
}

// Misuse is a function that a template applied to a marker, and that Terraform cannot apply in its place.
type Misuse struct {
	Template, Function string
	// Variable is nil if the value is one that the chart generated.
	Variable *Variable
}

// NewTable returns an empty table. No chart can hold its markers, since they are random.
func NewTable() *Table { return &Table{prefix: "Z" + rand.Text()} }

// Anew returns an empty table that gives the same markers when it is asked in the same order.
func (t *Table) Anew() *Table { return &Table{prefix: t.prefix, Decisions: t.Decisions} }

// IsEmpty reports whether no marker has been given out.
func (t *Table) IsEmpty() bool { return len(t.symbols) == 0 }

// Holds reports whether a text has one of the table's markers.
func (t *Table) Holds(text string) bool { return strings.Contains(text, t.prefix) }

// Variable returns the marker for a use of a variable.
func (t *Table) Variable(v Variable) string { return t.add(symbol{variable: &v}) }

// Unrepeatable returns a marker that is an error wherever it reaches the output.
func (t *Table) Unrepeatable(why string) string { return t.add(symbol{unrepeatable: why}) }

const markerEnd = "z"

func (t *Table) add(s symbol) string {
	t.symbols = append(t.symbols, s)
	return t.prefix + strconv.Itoa(len(t.symbols)-1) + markerEnd
}

// piece is literal text, or a marker with its symbol.
type piece struct {
	text   string
	symbol *symbol
}

func (t *Table) split(text string) (pieces []piece) {
	for i, part := range strings.Split(text, t.prefix) {
		if i > 0 {
			digits, rest, ended := strings.Cut(part, markerEnd)
			s := &symbol{unrepeatable: "the chart cuts up a value that is not known yet"}
			if index, err := strconv.Atoi(digits); ended && err == nil && index >= 0 && index < len(t.symbols) {
				s = &t.symbols[index]
			}
			pieces, part = append(pieces, piece{t.prefix + digits + markerEnd, s}), rest
		}
		if part != "" {
			pieces = append(pieces, piece{text: part})
		}
	}
	return pieces
}

// rewrite replaces each marker in a text.
func (t *Table) rewrite(text string, replacement func(piece) string) string {
	if !t.Holds(text) {
		return text
	}
	var b strings.Builder
	for _, p := range t.split(text) {
		if p.symbol != nil {
			p.text = replacement(p)
		}
		b.WriteString(p.text)
	}
	return b.String()
}

// only returns the symbol of a text that is one marker and no more.
func (t *Table) only(text string) *symbol {
	if pieces := t.split(text); len(pieces) == 1 {
		return pieces[0].symbol
	}
	return nil
}

// each visits the symbols that a text follows from. It looks below an operation if visit returns true.
func (t *Table) each(text string, visit func(*symbol) bool) {
	for _, p := range t.split(text) {
		if p.symbol != nil && visit(p.symbol) && p.symbol.operation != nil {
			t.each(p.symbol.operand, visit)
		}
	}
}

// variableIn returns the first variable whose value shows in a text, as it does not in a checksum.
func (t *Table) variableIn(text string) (found *Variable) {
	t.each(text, func(s *symbol) bool {
		found = cmp.Or(found, s.variable)
		return s.operation != nil && !s.operation.hashes
	})
	return found
}

// HoldsVariable reports whether a variable's value shows in a text.
func (t *Table) HoldsVariable(text string) bool { return t.variableIn(text) != nil }

// Readable returns a message with words in place of its markers.
func (t *Table) Readable(message string) string {
	return t.rewrite(message, func(p piece) string {
		if v := t.variableIn(p.text); v != nil {
			return "${var." + v.Name + "}"
		}
		return "GENERATED"
	})
}

// Evaluate returns a text as it would be if some variables had these values. What is still
// unknown is spelt in a way that is the same for every table.
func (t *Table) Evaluate(text string, values map[string]string) string {
	const open, end = "\x00(", ")"
	return t.rewrite(text, func(p piece) string {
		switch s := p.symbol; {
		case s.variable != nil:
			if value, given := values[s.variable.Name]; given {
				return value
			}
			return open + s.variable.Reference().Value + end
		case s.recipe != nil:
			return open + s.recipe.resourceType + " " + s.attribute + end
		case s.operation == nil:
			return open + end
		}
		operand := t.Evaluate(p.symbol.operand, values)
		if !strings.Contains(operand, open) {
			return p.symbol.operation.apply(operand)
		}
		return open + p.symbol.operation.function + " " + operand + end
	})
}

func (t *Table) misuse(function string, v *Variable) {
	repeated := slices.ContainsFunc(t.Misuses, func(m Misuse) bool {
		return v == nil && m.Variable == nil && m.Template == t.Template || v != nil && m.Variable != nil && m.Variable.Name == v.Name
	})
	if !t.Discards && !repeated {
		t.Misuses = append(t.Misuses, Misuse{t.Template, function, v})
	}
}
