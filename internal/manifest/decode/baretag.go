package decode

import (
	"bytes"
	"regexp"
	"slices"
	"sync"

	yaml "go.yaml.in/yaml/v3"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

var bareTag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(&[\w-]+\s+)?!(<!>)?\s`) })

type position struct{ line, column int }

// restoreBareTags makes text of each scalar that has the tag "!", as kubectl
// does. The parser forgets that tag, but leaves the scalar's position on it.
func (c chunk) restoreBareTags(root *tree.Node) {
	if !slices.ContainsFunc([]string{"! ", "!\n", "!\t", "!<!>"}, func(s string) bool { return bytes.Contains(c.data, []byte(s)) }) {
		return
	}
	tagged, at := map[position]bool{}, position{1, 1}
	for offset, r := range string(c.data) {
		if (r == '!' || r == '&') && bareTag().Match(c.data[offset:]) {
			tagged[at] = true
		}
		if at.column++; r == '\n' {
			at = position{at.line + 1, 1}
		}
	}
	markAsText(root, tagged)
}

func markAsText(n *tree.Node, tagged map[position]bool) {
	if n.Kind == yaml.ScalarNode && n.Style == 0 && n.Tag != mergeTag && tagged[position{n.Line, n.Column}] {
		n.Tag, n.Style = tree.TagString, yaml.TaggedStyle
	}
	for _, child := range n.Content {
		markAsText(child, tagged)
	}
}
