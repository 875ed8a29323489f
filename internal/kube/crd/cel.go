package crd

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

var celToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)//[^\n]*|[bB]?[rR](?:""".*?"""|'''.*?'''|"[^"]*"|'[^']*')|` +
		`"""(?:\\.|.)*?"""|'''(?:\\.|.)*?'''|"(?:\\.|[^"])*"|'(?:\\.|[^'])*'|\w+|\S`)
})

// celTokens splits a CEL expression. A string is one token, and a comment is none.
func celTokens(text string) []string {
	return slices.DeleteFunc(celToken().FindAllString(text, -1), func(token string) bool { return strings.HasPrefix(token, "//") })
}

// celReader follows the values of a CEL expression along one path of a schema, to learn whether it reads the field at the end.
// It knows a value by the depths on that path which the value may come from, and so by none if it lies elsewhere.
type celReader struct {
	tokens []string
	// schemas holds the schema that each step of path starts from.
	schemas []*tree.Node
	path    tree.Path
	nesting int
	reads   bool
}

// celReads reports whether a rule of the first of the schemas reads the field at path.
func celReads(tokens []string, schemas []*tree.Node, path tree.Path) bool {
	r := celReader{tokens: tokens, schemas: schemas, path: path}
	for len(r.tokens) > 0 {
		r.group(map[string][]int{"self": {0}, "oldSelf": {0}})
	}
	return r.reads
}

func (r *celReader) next() (token string) {
	if len(r.tokens) > 0 {
		token, r.tokens = r.tokens[0], r.tokens[1:]
	}
	return token
}

func (r *celReader) skip(token string) bool {
	return len(r.tokens) > 0 && r.tokens[0] == token && r.next() != ""
}

// group reads up to a closing bracket. Its value may be that of any operand.
func (r *celReader) group(variables map[string][]int) (depths []int) {
	const deepest = 250 // the server refuses more
	if r.nesting++; r.nesting > deepest {
		r.tokens = nil
	}
	defer func() { r.nesting-- }()
	for token := r.next(); !slices.Contains([]string{"", ")", "]", "}"}, token); token = r.next() {
		if slices.Contains([]string{"(", "[", "{"}, token) {
			depths = union(depths, r.steps(r.group(variables), variables))
		} else if tree.IsIdentifier(token) && token != "in" {
			depths = union(depths, r.steps(variables[token], variables))
		}
	}
	return depths
}

// steps applies the indexes, selections and calls that follow a value.
func (r *celReader) steps(depths []int, variables map[string][]int) []int {
	for {
		switch {
		case r.skip("["):
			r.group(variables)
			depths = r.elements(depths)
		case r.skip("."):
			r.skip("?")
			if name := r.next(); r.skip("(") {
				depths = r.call(name, depths, variables)
			} else {
				depths = r.field(depths, name)
			}
		default:
			return depths
		}
	}
}

func (r *celReader) call(name string, receiver []int, variables map[string][]int) []int {
	isOptional := name == "optMap" || name == "optFlatMap"
	transforms := isOptional || name == "map" || strings.HasPrefix(name, "transform")
	if transforms || slices.Contains([]string{"all", "exists", "exists_one", "existsOne", "filter", "sortBy"}, name) {
		bound := receiver
		if !isOptional {
			bound = r.elements(receiver)
		}
		variables = maps.Clone(variables)
		for len(r.tokens) > 1 && r.tokens[1] == "," {
			variables[r.tokens[0]], r.tokens = bound, r.tokens[2:]
		}
	}
	if transforms {
		receiver = nil
	}
	return union(receiver, r.group(variables))
}

// elements leaves any other value where it is, since a list that the rule builds is known by its items.
func (r *celReader) elements(depths []int) (next []int) {
	for _, depth := range depths {
		if Elements(r.schemas[depth]) != nil {
			depth++
		}
		next = append(next, depth)
	}
	return next
}

var celEscapes = strings.NewReplacer("__", "__underscores__", ".", "__dot__", "-", "__dash__", "/", "__slash__")

func (r *celReader) field(depths []int, name string) (next []int) {
	for _, depth := range depths {
		for Type(r.schemas[depth]) == "array" && Elements(r.schemas[depth]) != nil { // a call such as first() has taken an item
			depth++
		}
		escaped := celEscapes.Replace(r.path[:depth+1].Last())
		switch onPath := name == escaped || name == "__"+escaped+"__" || Elements(r.schemas[depth]) != nil; {
		case onPath && depth == len(r.path)-1:
			r.reads = true
		case onPath:
			next = append(next, depth+1)
		}
	}
	return next
}

func union(a, b []int) []int {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
