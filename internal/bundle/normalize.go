package bundle

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/terraform"
)

// Result is a bundle's objects after the rules.
type Result struct {
	// Objects are in apply order, or in an orchestrator's own.
	Objects []*yaml.RNode

	*Input
	context  *filters.Context
	notices  []filters.Finding
	files    map[*tree.Node]string
	declared map[string][]string
}

// ErrNothingLeft comes with an empty Result, which would tell Terraform or kustomize to delete everything.
var ErrNothingLeft = errors.New("no objects are left: the selectors, the patches or the Kubernetes version leave out every one")

// Normalize decodes the input and runs the rules for the spec's format.
// declared holds the keys that earlier runs declared, and may be nil.
func (in *Input) Normalize(declared map[string][]string) (*Result, error) {
	r := &Result{Input: in, context: &filters.Context{Target: targetOf(&in.Spec)}, declared: map[string][]string{}}
	maps.Copy(r.declared, declared)
	if err := r.read(); err != nil {
		return nil, err
	}
	hadObjects := len(r.Objects) > 0
	if err := r.applyPatches(); err != nil {
		return nil, err
	}
	if err := r.removePaths(); err != nil {
		return nil, err
	}
	for _, rule := range filters.All(r.context, r.settings()) {
		if slices.Contains(in.Spec.Skip, rule.Name()) {
			continue
		}
		var err error
		if r.Objects, err = rule.Filter(r.Objects); err != nil {
			return nil, err
		}
	}
	if hadObjects && len(r.Objects) == 0 {
		return r, ErrNothingLeft
	}
	if !in.Orchestrated {
		r.sort()
	}
	r.warnOfShrinking(len(declared) > 0)
	return r, nil
}

func targetOf(spec *config.Spec) filters.Target {
	switch format := spec.OutputFormat(); {
	case format == config.YAML || format == config.JSON:
		return filters.Kubectl
	case spec.ResourceType == terraform.KubectlManifest:
		return filters.KubectlManifest
	}
	return filters.KubernetesManifest
}

func (r *Result) settings() filters.Settings {
	spec := &r.Spec
	return filters.Settings{
		Include:           spec.Include,
		Exclude:           spec.Exclude,
		Namespace:         spec.Namespace,
		KubeVersion:       string(spec.KubeVersion),
		Status:            filters.StatusMode(spec.Status),
		Schemaless:        filters.SchemalessMode(spec.Schemaless),
		Declared:          r.declared,
		StripDescriptions: spec.StripDescriptions,
		KeepBookkeeping:   r.Orchestrated,
		Staged:            spec.OutputFormat() != config.HCL,
	}
}

// sort keeps the vendor's order within each stage.
func (r *Result) sort() {
	stages := map[object.Stage][]*yaml.RNode{}
	for _, node := range r.Objects {
		stage := builtin.Stage(object.Identify(node.YNode()))
		stages[stage] = append(stages[stage], node)
	}
	r.Objects = r.Objects[:0]
	for _, stage := range slices.Sorted(maps.Keys(stages)) {
		r.Objects = append(r.Objects, stages[stage]...)
	}
}

func (r *Result) warnOfShrinking(hadDeclared bool) {
	const harm = "a key that leaves a declared schema while a live resource has it is left there as null"
	switch {
	case hadDeclared && slices.Contains(r.Spec.Skip, filters.Schemaless{}.Name()):
		clear(r.declared)
		r.notice(filters.Warning, config.RuleStateless, nil, "the keys that earlier runs declared are forgotten; "+harm, "run the schemaless rule to keep them")
	case len(r.declared) > 0 && !r.Spec.WritesFolder():
		r.notice(filters.Warning, config.RuleStateless, nil,
			"this output does not remember its declared keys, so removing a key from the resources removes it from the schema; "+harm,
			"keep a sample with the old key in --with, or write a folder with --format module or --split")
	}
}

// Roots returns the objects' nodes.
func (r *Result) Roots() []*tree.Node { return roots(r.Objects) }

// IDs returns the objects' identities.
func (r *Result) IDs() []object.ID { return parallel.Map(r.Roots(), object.Identify) }

// Learnt returns the objects that were read to learn from.
func (r *Result) Learnt() []*tree.Node { return roots(r.context.With) }

// CRDs returns the definitions among all the objects, emitted or not.
func (r *Result) CRDs() crd.Index { return crd.NewIndex(slices.Concat(r.Learnt(), r.Roots())) }

func roots(nodes []*yaml.RNode) []*tree.Node {
	roots := make([]*tree.Node, len(nodes))
	for i, node := range nodes {
		roots[i] = node.YNode()
	}
	return roots
}

// Findings returns all findings so far.
func (r *Result) Findings() []filters.Finding {
	notices := slices.DeleteFunc(slices.Clone(r.notices), func(f filters.Finding) bool { return slices.Contains(r.Spec.Skip, f.Rule) })
	return append(notices, r.context.Findings()...)
}

// notice records a finding of the pipeline's own. The node may be nil.
func (r *Result) notice(severity filters.Severity, rule string, node *yaml.RNode, message, remedy string) *filters.Finding {
	finding := filters.Finding{Severity: severity, Rule: rule, Message: message, Remedy: remedy}
	if node != nil {
		finding.Object = filters.Object(object.Identify(node.YNode()))
		finding.Position = filters.Position{File: r.files[node.YNode()], Line: node.YNode().Line}
	}
	r.notices = append(r.notices, finding)
	return &r.notices[len(r.notices)-1]
}

// resolve returns where a path in the spec is on disk.
func (in *Input) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(in.Dir, path)
}
