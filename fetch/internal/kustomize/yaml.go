package kustomize

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// maxAliasNodes is how many nodes the aliases of one file may add.
const maxAliasNodes = 1_000_000

// prepareYAML rewrites the encodings of which kyaml keeps only the first
// document, and refuses the aliases that would crash it.
func prepareYAML(data []byte) ([]byte, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("holds NUL bytes; save it as UTF-8, or as UTF-16 with a byte order mark")
	}
	if bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	// Files joined with cat have a mark before a later document too.
	data = bytes.ReplaceAll(data, []byte("\n\ufeff"), []byte("\n"))
	data = separateJSONStream(data)
	return data, checkAliases(data)
}

func separateJSONStream(data []byte) []byte {
	if !bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		return data
	}
	var documents [][]byte
	for decoder := json.NewDecoder(bytes.NewReader(data)); ; {
		var document json.RawMessage
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && len(documents) > 1:
			return bytes.Join(documents, []byte("\n---\n"))
		case err != nil:
			return data
		}
		documents = append(documents, document)
	}
}

// documents parses data up to its first syntax error, which krusty reports.
func documents(data []byte) []*yaml.Node {
	var parsed []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		document := new(yaml.Node)
		if decoder.Decode(document) != nil {
			return parsed
		}
		parsed = append(parsed, document)
	}
}

func checkAliases(data []byte) error {
	if bytes.IndexByte(data, '&') < 0 || bytes.IndexByte(data, '*') < 0 {
		return nil
	}
	counter := aliasCounter{sizes: map[*yaml.Node]int{}}
	for _, document := range documents(data) {
		if _, err := counter.size(document); err != nil {
			return err
		}
	}
	return nil
}

type aliasCounter struct {
	// sizes has the expanded size of each anchor that has ended.
	sizes map[*yaml.Node]int
	added int
}

func (c *aliasCounter) size(node *yaml.Node) (int, error) {
	if node.Kind == yaml.AliasNode {
		size, ended := c.sizes[node.Alias]
		if !ended {
			return 0, fmt.Errorf("line %d: the alias *%s is inside its own anchor", node.Line, node.Value)
		}
		if c.added += size; c.added > maxAliasNodes {
			return 0, fmt.Errorf("line %d: aliases expand past the limit of %d nodes", node.Line, maxAliasNodes)
		}
		return size, nil
	}
	total := 1
	for _, child := range node.Content {
		size, err := c.size(child)
		if err != nil {
			return 0, err
		}
		total += size
	}
	if node.Anchor != "" {
		c.sizes[node] = total
	}
	return total, nil
}

// field returns the value of a map's key, or nil.
func field(node *yaml.Node, key string) *yaml.Node {
	for i := 0; node != nil && node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
		if node.Content[i].Value == key {
			return cmp.Or(node.Content[i+1].Alias, node.Content[i+1])
		}
	}
	return nil
}
