package render

import (
	"encoding/base64"
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// secretTexts returns the fixed values of the Secrets among some objects, both as they are written and decoded.
func (c Chart) secretTexts(roots []*tree.Node) (texts []string) {
	for _, root := range roots {
		if object.Identify(root).GroupKind() != object.Secret {
			continue
		}
		for _, field := range []string{"data", "stringData"} {
			for _, value := range tree.Fields(tree.Get(root, field)) {
				decoded, _ := base64.StdEncoding.DecodeString(value.Value)
				texts = append(texts, value.Value, string(decoded))
			}
		}
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" || c.table.Holds(text) })
}

// withheld returns the values of the chart's Secrets that the user may mean to keep out of the output, given the objects that the edits have left.
func (c Chart) withheld(edited []*tree.Node, hasSelectors bool) []string {
	if hasSelectors { // which have yet to be applied
		return c.secrets
	}
	kept := c.secretTexts(edited)
	return slices.DeleteFunc(slices.Clone(c.secrets), func(text string) bool { return slices.Contains(kept, text) })
}
