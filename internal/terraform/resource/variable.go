package resource

import (
	"fmt"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

// Variable is an input of the output's module.
type Variable struct {
	Name, Description string
	// Type is a constraint, or empty for any.
	Type string
	// Default is nil for a variable that is required.
	Default   *tree.Node
	Sensitive bool
	// Allowed holds all the values that it may have, if they are few.
	Allowed     []*tree.Node
	Validations []Validation
}

// Validation is what a variable's value must meet.
type Validation struct {
	Condition *tree.Node
	Message   string
}

func (v Variable) validations() []Validation {
	if len(v.Allowed) == 0 {
		return v.Validations
	}
	allowed := Validation{hcl.Expressionf("contains(%s, %s)", tree.List(v.Allowed...), hcl.Variable(v.Name)), "The value must be one of " + string(tree.JSON(tree.List(v.Allowed...))) + "."}
	return append([]Validation{allowed}, v.Validations...)
}

// VariableBlocks declares the variables.
func VariableBlocks(variables []Variable) []byte {
	var w hcl.Writer
	for _, v := range variables {
		arguments := tree.Map()
		if v.Description != "" {
			tree.Append(arguments, "description", tree.String(v.Description))
		}
		if v.Sensitive {
			tree.Append(arguments, "sensitive", tree.Bool(true))
		}
		// A null would be planned as unknown for ever. This way it stands for the default.
		tree.Append(arguments, "nullable", tree.Bool(false))
		if v.Default != nil {
			tree.Append(arguments, "default", v.Default)
		}
		w.Block(fmt.Sprintf("variable %q", v.Name), func() {
			if constraint, err := hcl.TypeConstraint(v.Type); err == nil {
				w.Attribute("type", constraint)
			}
			w.Gap()
			w.Attributes(arguments)
			for _, validation := range v.validations() {
				w.Block("validation", func() {
					w.Attributes(tree.Map(tree.Field{Key: "condition", Value: validation.Condition}, tree.Field{Key: "error_message", Value: tree.String(validation.Message)}))
				})
			}
		})
	}
	return w.Bytes()
}

// Conditional is a path that is computed only while an expression holds.
type Conditional struct {
	Path tree.Path
	When *tree.Node
}
