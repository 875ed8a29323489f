// Package external speaks the protocol of Terraform's external data source.
package external

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/vendorize/vendorize/fetch"
	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/bundle"
	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform"
)

// Result is the program's answer. The protocol allows only strings, so each holds JSON.
type Result struct {
	CRDs      string `json:"crds"`
	Resources string `json:"resources"`
	Settings  string `json:"settings"`
	Warnings  string `json:"warnings"`
}

// settings are named as the arguments of kubernetes_manifest that they are for.
type settings struct {
	ComputedFields []string     `json:"computed_fields,omitempty"`
	FieldManager   string       `json:"field_manager,omitempty"`
	ForceConflicts bool         `json:"force_conflicts,omitempty"`
	Wait           *config.Wait `json:"wait,omitempty"`
}

// Answer runs the pipeline for a query.
func Answer(ctx context.Context, query []byte) (Result, report.Report, error) {
	spec, err := parseQuery(query)
	if err != nil {
		return Result{}, report.Report{}, err
	}
	spec.Format, spec.Split = config.Map, false
	input, err := bundle.Fetch(ctx, fetch.Client{}, spec, nil)
	if err != nil {
		return Result{}, report.Report{}, err
	}
	normalized, err := input.Normalize(nil)
	if err != nil {
		return Result{}, report.Report{}, err
	}
	resources, err := normalized.Resources()
	if err != nil {
		return Result{}, report.Report{}, err
	}
	findings := normalized.Report()
	return newResult(resources, findings), findings, nil
}

func parseQuery(query []byte) (config.Spec, error) {
	const usage = "the query must be {spec = jsonencode({sources = [...]})}"
	root, _ := decode.JSON(string(query))
	spec, _ := decode.JSON(tree.Text(root, "spec"))
	if !tree.IsMap(spec) || tree.Len(root) != 1 {
		return config.Spec{}, errors.New(usage + ", with every setting inside spec")
	}
	b, err := config.FromSpec("query", spec)
	if err == nil && len(b.Spec.Sources) == 0 {
		err = fmt.Errorf("%s, with at least one source", usage)
	}
	return b.Spec, err
}

func newResult(resources []*terraform.Resource, findings report.Report) Result {
	needed := map[string]settings{}
	for _, r := range resources {
		if r.HasSettings() {
			needed[r.ID.Key()] = settings{r.ComputedFields(), r.FieldManager, r.ForceConflicts, r.Wait}
		}
	}
	warnings := []string{}
	for _, finding := range findings.Findings {
		if finding.Severity != filters.Info {
			warnings = append(warnings, report.Line(finding))
		}
	}
	maps := terraform.Maps(resources)
	neededJSON, _ := json.Marshal(needed) // plain data always encodes
	warningsJSON, _ := json.Marshal(warnings)
	return Result{string(tree.JSON(tree.Get(maps, "crds"))), string(tree.JSON(tree.Get(maps, "resources"))), string(neededJSON), string(warningsJSON)}
}
