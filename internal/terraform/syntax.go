package terraform

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// writer writes HCL straight from nodes, laid out as terraform fmt would. The
// route through cty loses key order, has no heredocs, and is far slower.
type writer struct {
	out   []byte
	depth int
	// comments holds a line to put above the key or item that has each value.
	comments map[*tree.Node]string
}

// expression returns a node that is written as it is. It must hold no user's text.
func expression(text string) *tree.Node {
	n := tree.String(text)
	n.Tag = "!hcl"
	return n
}

func expressions(texts []string) *tree.Node {
	list := tree.List()
	for _, text := range texts {
		list.Content = append(list.Content, expression(text))
	}
	return list
}

func (w *writer) indent() { w.out = tree.AppendSpaces(w.out, 2*w.depth) }

func (w *writer) line(text string) {
	w.indent()
	w.out = append(append(w.out, text...), '\n')
}

// gap leaves an empty line, except at the start of the file or of a block.
func (w *writer) gap() {
	if n := len(w.out); n > 1 && w.out[n-2] != '{' {
		w.out = append(w.out, '\n')
	}
}

// block writes a block after a gap, with any comment lines above it.
func (w *writer) block(header string, body func(), comments ...string) {
	w.gap()
	for _, comment := range comments {
		w.line("# " + comment)
	}
	w.line(header + " {")
	w.depth++
	body()
	w.depth--
	w.line("}")
}

// attribute writes one attribute after a gap.
func (w *writer) attribute(name string, value *tree.Node) {
	w.gap()
	w.attributes(tree.MapOf(name, value))
}

// attributes writes a map's fields, with the equals signs of neighbouring lines aligned.
func (w *writer) attributes(m *tree.Node) {
	width, alignedUntil := 0, 0
	for i := 0; i < len(m.Content); i += 2 {
		if i >= alignedUntil {
			width, alignedUntil = w.alignment(m, i)
		}
		key, value := spellKey(m.Content[i].Value), m.Content[i+1]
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
func (w *writer) alignment(m *tree.Node, start int) (width, end int) {
	if w.spansLines(m.Content[start+1]) {
		return len(spellKey(m.Content[start].Value)), start + 2
	}
	for end = start; end < len(m.Content) && !w.spansLines(m.Content[end+1]); end += 2 {
		if end > start && w.comments[m.Content[end+1]] != "" {
			break
		}
		width = max(width, len(spellKey(m.Content[end].Value)))
	}
	return width, end
}

func (w *writer) comment(n *tree.Node) {
	if comment := w.comments[n]; comment != "" {
		w.line("# " + comment)
	}
}

func (w *writer) spansLines(n *tree.Node) bool {
	const longestInlineList = 60
	size := 0
	for _, item := range n.Content {
		if size += len(item.Value) + len(`"", `); tree.IsMap(n) || !tree.IsScalar(item) || size > longestInlineList || w.comments[item] != "" {
			return true
		}
	}
	return false
}

func (w *writer) value(n *tree.Node) {
	switch {
	case tree.IsString(n):
		w.out = appendQuoted(w.out, n.Value)
	case tree.IsScalar(n):
		w.out = append(w.out, n.Value...)
	case tree.IsMap(n) && len(n.Content) == 0:
		w.out = append(w.out, "{}"...)
	case tree.IsMap(n):
		w.bracketed("{}", func() { w.attributes(n) })
	case w.spansLines(n):
		w.bracketed("[]", func() {
			for _, item := range n.Content {
				w.comment(item)
				w.indent()
				w.value(item)
				w.out = append(w.out, ",\n"...)
			}
		})
	default:
		w.out = append(w.out, '[')
		for i, item := range n.Content {
			if i > 0 {
				w.out = append(w.out, ", "...)
			}
			w.value(item)
		}
		w.out = append(w.out, ']')
	}
}

func (w *writer) bracketed(brackets string, body func()) {
	w.out = append(w.out, brackets[0], '\n')
	w.depth++
	body()
	w.depth--
	w.indent()
	w.out = append(w.out, brackets[1])
}

// spellKey returns a key in ASCII, so that its length is its width.
func spellKey(key string) string {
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
