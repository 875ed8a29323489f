// Package hcl writes nodes as Terraform's language, and reads them back.
package hcl

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Writer writes HCL straight from nodes, laid out as terraform fmt would. The
// route through cty loses key order, has no heredocs, and is far slower.
type Writer struct {
	out   []byte
	depth int
	// Comments holds a line to put above the key or item that has each value.
	Comments map[*tree.Node]string
	// Maps holds the values to write as maps, where braces alone would give an object.
	Maps []*tree.Node
}

// NewWriter returns a writer with room for about size bytes. The zero Writer works too.
func NewWriter(size int) *Writer { return &Writer{out: make([]byte, 0, size)} }

// Bytes returns what has been written.
func (w *Writer) Bytes() []byte { return w.out }

// Expression returns a node that is written as it is. It must hold no user's text.
func Expression(text string) *tree.Node {
	n := tree.String(text)
	n.Tag = tree.TagUnknown
	return n
}

// Expressions returns a list of expressions.
func Expressions(texts []string) *tree.Node {
	list := tree.List()
	for _, text := range texts {
		list.Content = append(list.Content, Expression(text))
	}
	return list
}

func (w *Writer) indent() { w.out = tree.AppendSpaces(w.out, 2*w.depth) }

// Line writes a line as it is.
func (w *Writer) Line(text string) {
	w.indent()
	w.out = append(append(w.out, text...), '\n')
}

// Gap leaves one empty line, except at the start of the file or of a block.
func (w *Writer) Gap() {
	if n := len(w.out); n > 1 && w.out[n-2] != '{' && w.out[n-2] != '\n' {
		w.out = append(w.out, '\n')
	}
}

// Block writes a block after a gap, with any comment lines above it.
func (w *Writer) Block(header string, body func(), comments ...string) {
	w.Gap()
	for _, comment := range comments {
		w.Line("# " + comment)
	}
	w.Line(header + " {")
	w.depth++
	body()
	w.depth--
	w.Line("}")
}

// Attribute writes one attribute after a gap.
func (w *Writer) Attribute(name string, value *tree.Node) {
	w.Gap()
	w.Attributes(tree.MapOf(name, value))
}

// Attributes writes a map's fields, with the equals signs of neighbouring lines aligned.
func (w *Writer) Attributes(m *tree.Node) {
	width, alignedUntil := 0, 0
	for i := 0; i < len(m.Content); i += 2 {
		if i >= alignedUntil {
			width, alignedUntil = w.alignment(m, i)
		}
		key, value := formatKey(m.Content[i].Value), m.Content[i+1]
		w.comment(value)
		w.indent()
		w.out = append(tree.AppendSpaces(append(w.out, key...), width-len(key)), " = "...)
		if tree.IsString(value) && fitsHeredoc(value.Value) {
			w.heredoc(value.Value)
		} else {
			w.value(value)
		}
		w.out = append(w.out, '\n')
	}
}

// alignment returns the key width and the end of the run of fields that starts
// at an index. A comment ends a run, and a value in open brackets stands alone.
func (w *Writer) alignment(m *tree.Node, start int) (width, end int) {
	if w.spansLines(m.Content[start+1]) {
		return len(formatKey(m.Content[start].Value)), start + 2
	}
	for end = start; end < len(m.Content) && !w.spansLines(m.Content[end+1]); end += 2 {
		if end > start && w.Comments[m.Content[end+1]] != "" {
			break
		}
		width = max(width, len(formatKey(m.Content[end].Value)))
	}
	return width, end
}

func (w *Writer) comment(n *tree.Node) {
	if comment := w.Comments[n]; comment != "" {
		w.Line("# " + comment)
	}
}

func (w *Writer) spansLines(n *tree.Node) bool {
	const longestInlineList = 60
	size := 0
	for _, item := range n.Content {
		if size += len(item.Value) + len(`"", `); tree.IsMap(n) || !tree.IsScalar(item) || size > longestInlineList || w.Comments[item] != "" {
			return true
		}
	}
	return false
}

func (w *Writer) value(n *tree.Node) {
	switch {
	case !w.spansLines(n):
		w.out = appendInline(w.out, n)
	case HasOptional(n):
		fixed, parts := optionalParts(n)
		w.out = append(w.out, "merge"...)
		w.items("()", append([]*tree.Node{fixed}, Expressions(parts).Content...))
	case tree.IsMap(n) && slices.Contains(w.Maps, n):
		w.out = append(w.out, "tomap("...)
		w.bracketed("{}", func() { w.Attributes(n) })
		w.out = append(w.out, ')')
	case tree.IsMap(n):
		w.bracketed("{}", func() { w.Attributes(n) })
	default:
		w.items("[]", n.Content)
	}
}

func (w *Writer) items(brackets string, items []*tree.Node) {
	w.bracketed(brackets, func() {
		for _, item := range items {
			w.comment(item)
			w.indent()
			w.value(item)
			w.out = append(w.out, ",\n"...)
		}
	})
}

func (w *Writer) bracketed(brackets string, body func()) {
	w.out = append(w.out, brackets[0], '\n')
	w.depth++
	body()
	w.depth--
	w.indent()
	w.out = append(w.out, brackets[1])
}

// formatKey returns a key in ASCII, so that its length is its width.
func formatKey(key string) string {
	switch key {
	case "for", "if", "in", "null", "true", "false":
	default:
		if tree.IsIdentifier(key) {
			return key
		}
	}
	var b strings.Builder
	for _, r := range string(appendQuoted(nil, key)) {
		switch {
		case r < utf8.RuneSelf:
			b.WriteRune(r)
		case r <= 0xffff:
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			fmt.Fprintf(&b, `\U%08x`, r)
		}
	}
	return b.String()
}
