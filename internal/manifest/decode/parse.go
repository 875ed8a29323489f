package decode

import (
	"bytes"
	"errors"
	"io"

	yaml "go.yaml.in/yaml/v3"
	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// parse returns the chunk's values, unsettled and with lines counted from its start.
func (c chunk) parse() ([]*tree.Node, *Error) {
	if len(c.content()) == 0 {
		return nil, nil
	}
	// A byte order mark is only understood at the very start, ahead of the marker line's end.
	if rest, marked := bytes.CutPrefix(c.data, []byte("\n"+byteOrderMark)); marked {
		c.data = append([]byte("\n"), rest...)
	}
	if !kubeyaml.IsJSONBuffer(c.data) {
		return c.parseYAML()
	}
	values, jsonErr := parseJSON(c.data)
	if jsonErr == nil {
		return values, nil
	}
	// Like kubectl, take what only looks like JSON for YAML in flow style.
	if values, err := c.parseYAML(); err == nil {
		return values, nil
	}
	jsonErr.Line += c.line - 1
	return nil, jsonErr
}

func (c chunk) parseYAML() ([]*tree.Node, *Error) {
	var roots []*tree.Node
	decoder := yaml.NewDecoder(bytes.NewReader(c.data))
	for {
		var document tree.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, c.syntaxError(err)
		}
		root := document.Content[0]
		c.restoreBareTags(root)
		root.HeadComment = tree.JoinComments(document.HeadComment, root.HeadComment)
		root.FootComment = tree.JoinComments(root.FootComment, document.FootComment)
		if tree.IsMap(root) && len(root.Content) > 0 {
			// What stands above the first key is about the object, whichever key that is.
			first := root.Content[0]
			root.HeadComment, first.HeadComment = tree.JoinComments(root.HeadComment, first.HeadComment), ""
		}
		roots = append(roots, root)
	}
}

func parseOnly(data []byte) error { return yaml.Unmarshal(data, new(tree.Node)) }
