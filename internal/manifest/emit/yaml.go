// Package emit writes objects as YAML and JSON.
package emit

import (
	"strings"

	yaml "go.yaml.in/yaml/v3"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// YAMLStream returns the documents with --- between them.
// Writing them in parallel would save little time, and hold the text twice.
func YAMLStream(roots []*tree.Node) []byte {
	w := yamlWriter{out: make([]byte, 0, SizeHint(roots...))}
	for i, root := range roots {
		if i > 0 {
			w.out = append(w.out, "---\n"...)
		}
		w.comment(root.HeadComment)
		w.mapping(root, 0, false)
		w.comment(root.LineComment)
		w.comment(root.FootComment)
		w.flushComments(0)
	}
	return w.out
}

// YAML returns a settled map as a document. kyaml's encoder is not used: it
// corrupts some folded scalars, and leaves unquoted what YAML 1.1 misreads.
func YAML(root *tree.Node) []byte { return YAMLStream([]*tree.Node{root}) }

// SizeHint estimates the size of the nodes as indented text, so that a buffer need not grow.
func SizeHint(nodes ...*tree.Node) (size int) {
	for _, n := range nodes {
		size += sizeHint(n, 0)
	}
	return size
}

func sizeHint(n *tree.Node, depth int) int {
	size := len(n.Value) + depth + 6
	if len(n.Value) > 80 {
		size += strings.Count(n.Value, "\n") * 2 * depth
	}
	for _, child := range n.Content {
		size += sizeHint(child, depth+1)
	}
	return size
}

// yamlWriter puts every whole-line comment at the indent of the line that
// follows it. The text is then the same whether a parser attaches the comment
// to the value before or after, which keeps a second run from changing it.
type yamlWriter struct {
	out      []byte
	comments []string
}

func (w *yamlWriter) comment(text string) {
	for line := range strings.Lines(text) {
		if line = strings.Trim(line, " \t\n"); line != "" {
			w.comments = append(w.comments, line)
		}
	}
}

func (w *yamlWriter) flushComments(indent int) {
	for _, line := range w.comments {
		w.out = append(append(tree.AppendSpaces(w.out, indent), asComment(line)...), '\n')
	}
	w.comments = w.comments[:0]
}

func asComment(line string) string {
	if line[0] != '#' {
		return "# " + line
	}
	return line
}

func (w *yamlWriter) startLine(indent int) {
	w.flushComments(indent)
	w.out = tree.AppendSpaces(w.out, indent)
}

func (w *yamlWriter) endLine(comment string) {
	if comment = strings.Trim(comment, " \t\n"); comment != "" {
		w.out = append(append(w.out, ' '), strings.ReplaceAll(asComment(comment), "\n", " ")...)
	}
	w.out = append(w.out, '\n')
}

// mapping writes a map in block style. With afterDash, its first line is begun already.
func (w *yamlWriter) mapping(n *tree.Node, indent int, afterDash bool) {
	for i := 0; i+1 < len(n.Content); i += 2 {
		key, value := n.Content[i], n.Content[i+1]
		if i > 0 || !afterDash {
			w.headComments(key, value)
			w.startLine(indent)
		}
		w.key(key, indent)
		lineComment := tree.JoinComments(key.LineComment, value.LineComment)
		switch {
		case !isBlock(value):
			w.out = append(w.out, ' ')
			w.inline(value, indent+2, lineComment)
		case tree.IsMap(value):
			w.endLine(lineComment)
			w.comment(value.HeadComment)
			w.mapping(value, indent+2, false)
		default:
			w.endLine(lineComment)
			w.comment(value.HeadComment)
			w.sequence(value, indent, false)
		}
		w.comment(value.FootComment)
		w.comment(key.FootComment)
	}
}

func (w *yamlWriter) headComments(key, value *tree.Node) {
	w.comment(key.HeadComment)
	if !isBlock(value) {
		w.comment(value.HeadComment)
	}
}

func (w *yamlWriter) key(key *tree.Node, indent int) {
	if len(key.Value) > longestImplicitKey {
		w.out = appendScalar(append(w.out, "? "...), key, false)
		w.out = tree.AppendSpaces(append(w.out, '\n'), indent)
	} else {
		w.out = appendScalar(w.out, key, false)
	}
	w.out = append(w.out, ':')
}

func (w *yamlWriter) sequence(n *tree.Node, indent int, afterDash bool) {
	for i, item := range n.Content {
		if i > 0 || !afterDash {
			w.itemComments(item)
			w.startLine(indent)
		}
		w.out = append(w.out, "- "...)
		switch {
		case !isBlock(item):
			w.inline(item, indent+2, item.LineComment)
		case tree.IsMap(item):
			w.mapping(item, indent+2, true)
		default:
			w.sequence(item, indent+2, true)
		}
		w.comment(item.FootComment)
	}
}

// itemComments gathers the comments of all that starts on a list item's first line.
func (w *yamlWriter) itemComments(item *tree.Node) {
	w.comment(item.HeadComment)
	if !isBlock(item) {
		return
	}
	w.comment(item.LineComment)
	if tree.IsMap(item) {
		w.headComments(item.Content[0], item.Content[1])
	} else {
		w.itemComments(item.Content[0])
	}
}

// inline writes a value that starts on the current line, and ends that line.
func (w *yamlWriter) inline(n *tree.Node, indent int, lineComment string) {
	if tree.IsString(n) && fitsLiteral(n.Value) {
		w.literal(n.Value, indent, lineComment)
		return
	}
	w.out = appendFlow(w.out, n, false)
	w.endLine(lineComment)
}

func (w *yamlWriter) literal(s string, indent int, lineComment string) {
	w.out = append(w.out, '|')
	if first := s[0]; first == ' ' || first == '\n' {
		w.out = append(w.out, '2')
	}
	if !strings.HasSuffix(s, "\n") {
		w.out = append(w.out, '-')
	} else if strings.HasSuffix(s, "\n\n") {
		w.out = append(w.out, '+')
	}
	w.endLine(lineComment)
	for line := range strings.SplitSeq(strings.TrimSuffix(s, "\n"), "\n") {
		if line != "" {
			w.out = append(tree.AppendSpaces(w.out, indent), line...)
		}
		w.out = append(w.out, '\n')
	}
}

// isBlock reports whether n takes lines of its own. A vendor's flow style
// stays, unless there are comments in it.
func isBlock(n *tree.Node) bool {
	return len(n.Content) > 0 && (n.Style&yaml.FlowStyle == 0 || !fitsFlow(n))
}

func fitsFlow(n *tree.Node) bool {
	for i, child := range n.Content {
		longKey := tree.IsMap(n) && i%2 == 0 && len(child.Value) > longestImplicitKey
		if longKey || child.HeadComment != "" || child.LineComment != "" || child.FootComment != "" || !fitsFlow(child) {
			return false
		}
	}
	return true
}

func appendFlow(out []byte, n *tree.Node, inFlow bool) []byte {
	if tree.IsScalar(n) {
		return appendScalar(out, n, inFlow)
	}
	brackets := "[]"
	if tree.IsMap(n) {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i, child := range n.Content {
		if tree.IsMap(n) && i%2 == 1 {
			out = append(out, ": "...)
		} else if i > 0 {
			out = append(out, ", "...)
		}
		out = appendFlow(out, child, true)
	}
	return append(out, brackets[1])
}
