package format

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/plan"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// variableFiles declares the variables, if there are any.
func variableFiles(folder string, variables []resource.Variable) []File {
	if len(variables) == 0 {
		return nil
	}
	return []File{{folder + variablesFile, resource.VariableBlocks(variables)}}
}

// outputFiles offers what callers need to refer to the objects. Whatever uses an output waits for the objects behind it.
func outputFiles(p *plan.Plan) []File {
	if p.HasOwnOutputs {
		return nil
	}
	var namespaces []string
	names := tree.Map()
	for _, o := range p.Objects {
		if o.ID.GroupKind() == object.Namespace {
			namespaces = append(namespaces, o.ID.Name)
		} else if o.ID.Namespace != "" {
			namespaces = append(namespaces, o.ID.Namespace)
		}
		tree.Append(names, o.ID.Key(), tree.String(o.ID.Name))
	}
	var w hcl.Writer
	output := func(name, description string, value *tree.Node, after []string) {
		w.Block(fmt.Sprintf("output %q", name), func() {
			w.Attribute("description", tree.String(description))
			w.Attribute("value", value)
			w.Attribute("depends_on", hcl.Expressions(after))
		})
	}
	output("namespaces", "The namespaces that the module creates or uses.", tree.Strings(slices.Compact(slices.Sorted(slices.Values(namespaces)))...), []string{facts.FirstStageModule})
	output("names", "Each object's name, by KIND[.GROUP]/[NAMESPACE/]NAME.", names, p.LastStage())
	return []File{{"outputs.tf", w.Bytes()}}
}

// variableTable describes the variables for the module's README, where nothing that they hold may become markup or a link.
func variableTable(variables []resource.Variable) string {
	oneLine, markup := strings.NewReplacer("\r", "", "\n", " ", "\t", " "), regexp.MustCompile("[\\\\`|*_~$<&[]|://")
	text := func(s string) string {
		return strings.ReplaceAll(markup.ReplaceAllString(report.OneLine(oneLine.Replace(s)), `\$0`), "www.", `www\.`)
	}
	table := "| variable | type | value | description |\n| --- | --- | --- | --- |"
	for _, v := range variables {
		value := "optional; `variables.tf` has the default"
		switch {
		case v.Sensitive:
			value = "required, and sensitive"
		case v.Default == nil:
			value = "required"
		}
		typeName := "`" + oneLine.Replace(cmp.Or(v.Type, "any")) + "`"
		if strings.ContainsAny(v.Type, "`|") { // which would end the code or the cell
			typeName = text(v.Type)
		}
		table += fmt.Sprintf("\n| `%s` | %s | %s | %s |", v.Name, typeName, value, text(v.Description))
	}
	return table
}
