package hcl

import (
	"slices"
	"strings"
	"unicode"

	"github.com/vendorize/vendorize/internal/support/parallel"
)

// Gap stands for a value in the outline of a text.
const Gap = "\x00"

// Label has ever shorter names for a gap. The first has the words of the headings and of the line so far, the third only
// one word, and the last only the value's part in a URL. An empty one says nothing.
type Label [4]string

// Labels returns one for each gap of an outline.
func Labels(outline string) (labels []Label) {
	type heading struct {
		indent int
		words  string
	}
	var headings []heading
	for line := range strings.Lines(outline) {
		text := strings.TrimLeft(line, " \t")
		indent := len(line) - len(text)
		if strings.TrimSpace(text) == "" || text[0] == '#' && !strings.Contains(text, Gap) {
			continue
		} else if text[0] == '[' && indent == 0 { // a section of INI or TOML
			indent = -1
		}
		headings = slices.DeleteFunc(headings, func(h heading) bool { return h.indent >= indent })
		above := strings.Join(parallel.Map(headings, func(h heading) string { return h.words }), "/")
		leads := strings.Split(text, Gap)
		for i, lead := range leads[:len(leads)-1] {
			words, part := append([]string{""}, WordsOf(lead)...), partInURL(lead, leads[i+1])
			last := words[len(words)-1] + part
			labels = append(labels, Label{above + strings.Join(words, " ") + part, above + " " + last, last, part})
		}
		headings = append(headings, heading{indent, strings.Join(WordsOf(text), " ")})
	}
	return labels
}

// partInURL tells a password from a user's name, since the same words can lead to both.
func partInURL(before, after string) string {
	if strings.HasSuffix(before, ":") && strings.HasPrefix(after, "@") {
		return ":@"
	}
	return ""
}

// WordsOf returns those of which labels are made.
func WordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.", r)
	})
}
