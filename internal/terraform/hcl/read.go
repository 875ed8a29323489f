package hcl

import (
	"bytes"
	"strings"

	hashicorp "github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Block is a top-level block of a file.
type Block struct {
	Type   string
	Labels []string
	// Arguments is a map, which also has the nested blocks, each repeated type with one more + after it. An object that
	// is encoded as JSON or YAML, or made a map, is read as that object, and a choice of manifests as the last. Any other value that is no literal is an [Expression].
	Arguments *tree.Node
	// Text is the block as the file spells it.
	Text []byte
}

// Read returns the blocks of a file.
func Read(file string, data []byte) ([]Block, error) {
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) // which only a checkout can have put there
	parsed, diagnostics := hclsyntax.ParseConfig(data, file, hashicorp.InitialPos)
	if diagnostics.HasErrors() {
		return nil, diagnostics
	}
	var blocks []Block
	for _, block := range parsed.Body.(*hclsyntax.Body).Blocks {
		blocks = append(blocks, Block{block.Type, block.Labels, arguments(block.Body, data), block.Range().SliceBytes(data)})
	}
	return blocks, nil
}

func arguments(body *hclsyntax.Body, source []byte) *tree.Node {
	fields := tree.Map()
	for name, attribute := range body.Attributes {
		tree.Append(fields, name, toNode(attribute.Expr, source))
	}
	for _, nested := range body.Blocks {
		key := nested.Type
		for tree.Get(fields, key) != nil {
			key += "+"
		}
		tree.Append(fields, key, arguments(nested.Body, source))
	}
	return fields
}

func toNode(expression hclsyntax.Expression, source []byte) *tree.Node {
	switch expression := expression.(type) {
	case *hclsyntax.ObjectConsExpr:
		fields := tree.Map()
		for _, item := range expression.Items {
			tree.Append(fields, toNode(item.KeyExpr, source).Value, toNode(item.ValueExpr, source))
		}
		return fields
	case *hclsyntax.FunctionCallExpr:
		if (expression.Name == "sensitive" || expression.Name == "toset") && len(expression.Args) == 1 {
			return toNode(expression.Args[0], source)
		}
		if (strings.HasSuffix(expression.Name, "encode") || expression.Name == "tomap") && len(expression.Args) == 1 {
			if encoded := toNode(expression.Args[0], source); tree.IsMap(encoded) {
				return encoded
			}
		}
		if merged := readOptional(expression, source); merged != nil {
			return merged
		}
	case *hclsyntax.IndexExpr:
		// A choice within a manifest stands on one line.
		if choices, isList := expression.Collection.(*hclsyntax.TupleConsExpr); isList && len(choices.Exprs) > 0 && choices.Range().End.Line > choices.Range().Start.Line {
			return toNode(choices.Exprs[len(choices.Exprs)-1], source)
		}
	case *hclsyntax.TupleConsExpr:
		list := tree.List()
		for _, item := range expression.Exprs {
			list.Content = append(list.Content, toNode(item, source))
		}
		return list
	}
	if value, diagnostics := expression.Value(nil); !diagnostics.HasErrors() && value.Type() == cty.String && !value.IsNull() {
		return tree.String(value.AsString())
	}
	// Numbers, booleans and null are spelt as in JSON, and their text is exact. A template only looks like a JSON string.
	text := string(expression.Range().SliceBytes(source))
	if literal, valid := decode.JSON(text); valid && !tree.IsString(literal) {
		return literal
	}
	return Expression(text)
}
