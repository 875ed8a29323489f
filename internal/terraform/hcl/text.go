package hcl

import (
	"strings"
	"unicode/utf8"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

func appendQuoted(out []byte, s string) []byte {
	return append(tree.AppendEscaped(append(out, '"'), escapeTemplates(s)), '"')
}

// escapeTemplates keeps Terraform from evaluating any part of a text.
func escapeTemplates(s string) string {
	if strings.IndexByte(s, '{') < 0 {
		return s
	}
	return strings.ReplaceAll(strings.ReplaceAll(s, "${", "$${"), "%{", "%%{")
}

// fitsHeredoc reports whether an indented heredoc evaluates to exactly s. It
// always ends in a newline, loses the indent that all its lines share, keeps
// the indent of a line of spaces, and joins a combining mark to the indent.
func fitsHeredoc(s string) bool {
	if !strings.HasSuffix(s, "\n") || strings.ContainsFunc(s, func(r rune) bool { return r != '\n' && r != '\t' && !tree.IsPrintable(r) }) {
		return false
	}
	flush := false
	for line := range strings.Lines(s) {
		if line == "\n" {
			continue
		}
		if strings.TrimSpace(line) == "" || line[0] >= utf8.RuneSelf {
			return false
		}
		flush = flush || line[0] != ' ' && line[0] != '\t'
	}
	return flush
}

func (w *Writer) heredoc(s string) {
	marker := "EOT"
	for strings.Contains(s, marker) {
		marker += "_" + marker
	}
	w.out = append(w.out, "<<-"+marker+"\n"...)
	for line := range strings.Lines(escapeTemplates(s)) {
		if line != "\n" {
			w.out = tree.AppendSpaces(w.out, 2*w.depth+2)
		}
		w.out = append(w.out, line...)
	}
	w.indent()
	w.out = append(w.out, marker...)
}
