package bundle

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/kube/status"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/terraform"
)

// Resources returns how Terraform is to manage each object, from the rules'
// findings and the spec. They have no names yet, unless the spec gives one.
func (r *Result) Resources() ([]*terraform.Resource, error) {
	index, seen := r.CRDs(), make(map[string]bool, len(r.Objects))
	resources := make([]*terraform.Resource, len(r.Objects))
	for i, node := range r.Objects {
		id := object.Identify(node.YNode())
		if seen[id.Key()] && id.Name != "" {
			return nil, fmt.Errorf("%s is defined twice, and this output can hold it only once; do not skip the rule duplicate-object", id)
		}
		seen[id.Key()] = true
		resource := &terraform.Resource{Root: node.YNode(), ID: id, Stage: builtin.Stage(id), FieldManager: r.Spec.FieldManager, ForceConflicts: r.Spec.ForceConflicts}
		for _, finding := range r.context.FindingsFor(node) {
			learnFrom(resource, finding)
		}
		version := index.VersionOf(id)
		replaced := r.context.Target == filters.KubernetesManifest && version != nil && version.Schemaless()
		resource.PreventDestroy = r.Spec.PreventDestroy && (replaced || object.StageOf(id.GroupKind(), true).IsFirst())
		r.guardImport(i, resource, index)
		r.takeStatus(i, resource, index)
		resources[i] = resource
	}
	for _, override := range r.Spec.Overrides() {
		if err := r.override(resources, override, index); err != nil {
			return nil, err
		}
	}
	return resources, nil
}

func learnFrom(resource *terraform.Resource, finding filters.Finding) {
	switch {
	case finding.Rule == filters.ComputedFields{}.Name() && finding.Fixed:
		resource.Computed = append(resource.Computed, tree.MustParsePath(finding.Path))
	case finding.Rule == filters.Schemaless{}.Name() && resource.Stage == object.StageCustom && finding.Path != "apiVersion":
		if resource.Schemaless == nil {
			resource.Schemaless = map[string]bool{}
		}
		resource.Schemaless[finding.Path] = resource.Schemaless[finding.Path] || finding.Effect == filters.Replaced
	}
}

// guardImport keeps an import from destroying a resource: the provider replaces
// one that it imports while the cluster's CRD is schemaless.
func (r *Result) guardImport(i int, resource *terraform.Resource, index crd.Index) {
	if _, imports := r.Spec.Imports(); !imports || r.context.Target != filters.KubernetesManifest || resource.Stage != object.StageCustom {
		return
	}
	switch version := index.VersionOf(resource.ID); {
	case version != nil && version.Schemaless():
		r.notice(filters.Error, config.RuleImport, r.Objects[i], "the resource is schemaless, so Terraform would destroy and recreate it on import",
			"use --schemaless declare --force-conflicts with its CRD in the bundle, or --resource-type kubectl_manifest")
	case version == nil:
		resource.PreventDestroy = true
	case len(r.declared[index[resource.ID.GroupKind()].Name+"/"+version.Name]) > 0:
		resource.PreventDestroy = true
		r.notice(filters.Warning, config.RuleImport, r.Objects[i], "until its declared CRD is applied, importing the resource could replace it, so it has prevent_destroy for now",
			"apply the CRDs first, with -target=module.crds")
	}
}

// takeStatus moves a relocated status from the annotation to beside the resource, in the formats that can set it.
func (r *Result) takeStatus(i int, resource *terraform.Resource, index crd.Index) {
	switch relocated, format := status.Read(resource.Root, index), r.Spec.OutputFormat(); {
	case relocated == nil:
	case format == config.HCL || format == config.Module:
		resource.Status = relocated
		object.RemoveAnnotation(resource.Root, object.StatusAnnotation)
	case format == config.Map:
		r.notice(filters.Warning, config.RuleStateless, r.Objects[i],
			"this output cannot restore a relocated status, which stays in the annotation "+object.StatusAnnotation,
			"run the commands that `vendorize status` prints after the apply, or use --format module").Path = "status"
	}
}

func (r *Result) override(resources []*terraform.Resource, override config.Override, index crd.Index) error {
	selector, _ := object.ParseSelector(override.Select)
	var selected []*terraform.Resource
	for _, resource := range resources {
		if selector.Matches(resource.ID) {
			selected = append(selected, resource)
		}
	}
	if len(selected) == 0 && len(override.Remove) == 0 {
		r.matchesNothing(override.Select)
	}
	if override.Address != "" && len(selected) > 1 {
		return fmt.Errorf("the address %s is for one object, but %q selects %d", override.Address, override.Select, len(selected))
	}
	for _, resource := range selected {
		resource.Name = cmp.Or(override.Address, resource.Name)
		resource.FieldManager = cmp.Or(override.FieldManager, resource.FieldManager)
		if override.ForceConflicts != nil {
			resource.ForceConflicts = *override.ForceConflicts
		}
		if override.Wait != nil {
			resource.Wait = spellWait(*override.Wait, resource.ID, index)
		}
	}
	for _, text := range override.Computed {
		if len(selected) > 0 && !r.addComputed(selected, tree.MustParsePath(text), index) {
			r.matchesNothing(override.Select + ":" + text)
		}
	}
	return nil
}

// addComputed expands wildcards, which computed_fields does not take, and reports whether the path exists anywhere.
func (r *Result) addComputed(resources []*terraform.Resource, pattern tree.Path, index crd.Index) (found bool) {
	for _, resource := range resources {
		matches := tree.Find(resource.Root, pattern)
		found = found || len(matches) > 0
		if len(matches) == 0 && !pattern.HasWildcard() {
			matches = []tree.Match{{Path: pattern}}
		}
		for _, match := range matches {
			path := spell(match.Path, resource.ID, index)
			if !path.IsTraversal() && r.context.Target == filters.KubernetesManifest {
				finding := r.notice(filters.Warning, config.RuleOverrides, nil, "computed_fields can name such a key only in a map, so it will not match", "name its parent instead")
				finding.Object, finding.Path = filters.Object(resource.ID), path.String()
			}
			resource.Computed = append(resource.Computed, path)
		}
	}
	return found
}

// spell follows the provider, which matches a["b"] only in a map type, and a.b only in an object type.
func spell(path tree.Path, id object.ID, index crd.Index) tree.Path {
	if version := index.VersionOf(id); version != nil && (version.Schemaless() || path[:1].Last() != "metadata") {
		return crd.Spell(version.Schema, path)
	}
	return builtin.Shape(id).Spell(path)
}

func spellWait(wait config.Wait, id object.ID, index crd.Index) *config.Wait {
	spelt := &config.Wait{Rollout: wait.Rollout, Fields: map[string]config.Scalar{}}
	for path, pattern := range wait.Fields {
		spelt.Fields[spell(tree.MustParsePath(path), id, index).String()] = pattern
	}
	for _, condition := range wait.Conditions {
		// YAML reads a bare True as a boolean, which is then spelt in lower case.
		state := cmp.Or(string(condition.Status), "True")
		condition.Status = config.Scalar(strings.NewReplacer("true", "True", "false", "False").Replace(state))
		spelt.Conditions = append(spelt.Conditions, condition)
	}
	return spelt
}
