package render

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	chart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/pipeline/render/deferred"
	"github.com/vendorize/vendorize/internal/pipeline/report"
)

// validate holds values to the values.schema.json of a chart and of its subcharts. It uses Helm's validator but
// not Helm's call of it, which downloads what a schema refers to, quotes values, and knows nothing of variables.
func (p *pass) validate(c *chart.Chart, given values, path []string) error {
	var errs []error
	if c.Schema != nil {
		errs = p.validateOwn(c, given, path)
	}
	for _, subchart := range c.Dependencies() {
		if own, isMap := given[subchart.Name()].(map[string]any); isMap {
			errs = append(errs, p.validate(subchart, own, append(slices.Clip(path), subchart.Name())))
		}
	}
	return errors.Join(errs...)
}

func (p *pass) validateOwn(c *chart.Chart, given values, path []string) (errs []error) {
	const location = "file:///values.schema.json"
	compiler, elsewhere := jsonschema.NewCompiler(), &permissiveLoader{}
	compiler.UseLoader(elsewhere)
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(c.Schema))
	if err == nil {
		err = compiler.AddResource(location, document)
	}
	var schema *jsonschema.Schema
	if err == nil {
		schema, err = compiler.Compile(location)
	}
	if elsewhere.asked && err != nil { // as when it refers to a part of the other file
		schema, err = compileWithoutReferences(location, document)
	}
	if err != nil {
		return []error{fmt.Errorf("%s: the values.schema.json of %s cannot be read: %w", p.source.name, c.Name(), err)}
	}
	if elsewhere.asked {
		p.Notes.Add(filters.Info, report.RuleCharts, nil, "the values.schema.json of "+c.Name()+" refers to other files, which are not pinned, so the values that they describe are not checked", "").Position.File = p.source.name
	}
	fault, _ := errors.AsType[*jsonschema.ValidationError](schema.Validate(map[string]any(given)))
	var marked [][]string
	given.mapTexts(func(at []string, text string) any {
		if p.table.Holds(text) {
			marked = append(marked, at)
		}
		return text
	})
	for _, cause := range causes(fault, marked) {
		key := cmp.Or(strings.Join(slices.Concat(path, cause.InstanceLocation), "."), "the top of the values")
		errs = append(errs, fmt.Errorf("%s: the chart's values.schema.json refuses %s: %s", p.source.name, key, describe(cause.ErrorKind)))
	}
	slices.SortFunc(errs, func(a, b error) int { return cmp.Compare(a.Error(), b.Error()) })
	return errs
}

// causes returns the faults at the ends of a tree of them, apart from those that are about a variable.
func causes(fault *jsonschema.ValidationError, marked [][]string) (found []*jsonschema.ValidationError) {
	switch {
	case fault == nil, slices.ContainsFunc(marked, func(path []string) bool { return slices.Equal(path, fault.InstanceLocation) }):
		return nil
	case len(fault.Causes) == 0:
		return []*jsonschema.ValidationError{fault}
	}
	for _, cause := range fault.Causes {
		below := causes(cause, marked)
		switch fault.ErrorKind.(type) {
		case *kind.AnyOf, *kind.OneOf:
			if len(below) == 0 { // this choice would do
				return nil
			}
		}
		found = append(found, below...)
	}
	return found
}

// describe leaves out the value, which may be a secret.
func describe(fault jsonschema.ErrorKind) string {
	switch fault := fault.(type) {
	case *kind.Pattern:
		return "it does not match the pattern " + fault.Want
	case *kind.Format:
		return "it is not a valid " + fault.Want
	case *kind.Minimum:
		return "it must be at least " + decimal(fault.Want)
	case *kind.Maximum:
		return "it must be at most " + decimal(fault.Want)
	case *kind.ExclusiveMinimum:
		return "it must be more than " + decimal(fault.Want)
	case *kind.ExclusiveMaximum:
		return "it must be less than " + decimal(fault.Want)
	case *kind.MultipleOf:
		return "it must be a multiple of " + decimal(fault.Want)
	}
	return fault.LocalizedString(message.NewPrinter(language.English))
}

func decimal(number *big.Rat) string {
	digits, _ := number.FloatPrec()
	return number.FloatString(digits)
}

// permissiveLoader answers for every other schema with one that allows anything.
type permissiveLoader struct{ asked bool }

func (l *permissiveLoader) Load(string) (any, error) {
	l.asked = true
	return true, nil
}

// compileWithoutReferences turns each reference to another file into one to a schema that allows anything.
func compileWithoutReferences(location string, document any) (*jsonschema.Schema, error) {
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(&permissiveLoader{})
	err := compiler.AddResource(location, deferred.MapTexts(document, nil, func(path []string, text string) any {
		if len(path) > 0 && path[len(path)-1] == "$ref" && !strings.HasPrefix(text, "#") {
			return "urn:vendorize:anything"
		}
		return text
	}))
	if err != nil {
		return nil, err
	}
	return compiler.Compile(location)
}
