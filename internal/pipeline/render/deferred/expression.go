package deferred

import (
	"cmp"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// site builds the expression for one value.
type site struct {
	*Resolver
	// nested is set within the first stage's module, to which generated values are passed as variables.
	nested       bool
	inAnnotation bool
	// unrolled is set within a loop's map or list, where no later rule can give a variable its field's type.
	unrolled bool
	// root and path are where the value is. They are unset for an argument of a generated one.
	root *tree.Node
	path tree.Path

	used    []symbol
	problem *Problem
	// hashesChance is set if the value has the hash of a random text that shows nowhere.
	hashesChance bool
}

func (s *site) refuse(problem Problem) *tree.Node {
	s.problem = cmp.Or(s.problem, &problem)
	return tree.Null()
}

// scalar is text for a value that the object's parser has read, and so has taken one level of quoting from.
func (s *site) scalar(n *tree.Node) *tree.Node {
	text := s.table.unquoted(n)
	if only := s.table.only(text); only != nil && only.operation == &asText && (text == n.Value || !isBare(n)) {
		text = only.operand
	}
	// Only an encoder writes a list or a map so that the parser reads it back.
	if only := s.table.only(text); isBare(n) && only != nil && only.variable != nil && (only.variable.Kind != Collection || text != n.Value) {
		return only.variable.Reference() // which keeps its type
	}
	// A block ends in one line break, however many its last value has.
	if inner, ends := strings.CutSuffix(text, "\n"); ends && n.Style&yaml.LiteralStyle != 0 {
		if only := s.table.only(inner); only != nil && !s.needsNoQuoting(inner) {
			return hcl.Template(hcl.Expressionf("chomp(%s)", s.text(inner)), tree.String("\n"))
		}
	}
	value := s.text(text)
	if only := s.table.only(text); !s.table.isText(text) || s.unrolled && only != nil && only.variable != nil && only.variable.Part == Whole {
		return hcl.Expressionf("tostring(%s)", value)
	}
	return value
}

// text returns the expression for a text that may hold markers.
func (s *site) text(text string) *tree.Node {
	pieces := s.table.split(text)
	parts := make([]*tree.Node, len(pieces))
	for i, p := range pieces {
		var before, after string
		if i > 0 {
			before = pieces[i-1].text
		}
		if i+1 < len(pieces) {
			after = pieces[i+1].text
		}
		if parts[i] = tree.String(p.text); p.symbol != nil {
			parts[i] = s.symbol(p.symbol, before, after, strings.Contains(text, `"`))
		}
	}
	switch {
	case !s.table.Holds(text):
		return tree.String(text)
	case len(parts) == 1:
		return parts[0]
	}
	return hcl.Template(parts...)
}

// symbol returns the expression for a marker between two texts.
func (s *site) symbol(sym *symbol, before, after string, hasQuotes bool) *tree.Node {
	value := s.unindented(sym, hasQuotes)
	// A value on a line of its own was indented as a whole, as a certificate in a configuration file is.
	if start := strings.LastIndexByte(before, '\n'); start >= 0 && start < len(before)-1 && strings.Trim(before[start+1:], " ") == "" && (after == "" || after[0] == '\n') {
		return hcl.Expressionf("indent(%s, %s)", tree.Int(len(before)-start-1), value)
	}
	return value
}

func (s *site) unindented(sym *symbol, hasQuotes bool) *tree.Node {
	switch op := sym.operation; {
	case sym.variable != nil && sym.variable.Kind == Collection:
		return s.refuse(Problem{Message: "it is a list or a map, and the chart writes it into a text", Variable: sym.variable})
	case sym.variable != nil:
		return sym.variable.Reference()
	case sym.recipe != nil:
		return s.reference(*sym)
	case op == nil:
		return s.refuse(Problem{Message: sym.unrepeatable})
	case op.hashes:
		return s.checksum(sym)
	case op.ofWhole:
		return hcl.Expressionf(op.expression, s.table.variableIn(sym.operand).Reference())
	case op.quoting == asYAML && s.table.isDigits(sym.operand): // which YAML would read as a number
		return hcl.Template(tree.String(`"`), s.text(sym.operand), tree.String(`"`))
	case op.quoting != 0 && (s.needsNoQuoting(sym.operand) || op.quoting == inQuotes && !hasQuotes):
		return s.text(sym.operand)
	case op.quoting == asYAML:
		return yamlScalar(s.text(sym.operand))
	}
	return hcl.Expressionf(sym.operation.expression, s.text(sym.operand))
}

// yamlScalar spells a text as Helm does: bare if it reads back, in double quotes if it would read as another type, and else in single quotes.
func yamlScalar(value *tree.Node) *tree.Node {
	doubled := hcl.Expressionf(`can(regex(%s, %s))`, tree.String(`^~?$|^[-+.:\w]*[\w.]$|[[:cntrl:]]`), value)
	single := hcl.Template(tree.String("'"), hcl.Expressionf(`replace(%s, "'", "''")`, value), tree.String("'"))
	return hcl.Expressionf("(try(yamldecode(%s), null) == tostring(%s) ? %s : %s ? jsonencode(tostring(%s)) : %s)", value, value, value, doubled, value, single)
}

// needsNoQuoting reports whether a text is a number, a digest, base64 or a password of letters and digits.
func (s *site) needsNoQuoting(text string) bool {
	only := s.table.only(text)
	if only == nil {
		return false
	}
	_, known := s.table.signsOf(only)
	return known || !s.table.isText(text)
}

func (s *site) reference(sym symbol) *tree.Node {
	if !s.Target.HasBlocks() {
		return s.refuse(Problem{Message: "the chart generates this value, and this output has no state in which to keep it", NeedsState: true})
	}
	if s.nested && sym.attribute == hashAttribute { // that module takes one attribute of each resource
		return s.refuse(Problem{Message: "the chart puts the hash of a generated password in a Namespace or a CRD"})
	}
	if problem := s.spellsPassword(sym.recipe); problem != nil {
		return s.refuse(*problem)
	}
	address := s.addresses[sym.recipe]
	if s.used = append(s.used, sym); s.nested {
		return hcl.Variable(resource.PassedAs(address))
	}
	return hcl.Expression(address + "." + s.attributeOf(sym))
}
