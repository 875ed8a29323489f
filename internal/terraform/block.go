package terraform

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/emit"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/config"
)

// blocks returns each resource's block, and the one that sets its status.
func (o Options) blocks(dependsOn map[*Resource][]string, resources ...*Resource) []byte {
	size := 0
	for _, r := range resources {
		size += emit.SizeHint(r.Root)*5/4 + 256 // and the block's other arguments
	}
	w := &writer{out: make([]byte, 0, size)}
	for _, r := range resources {
		if o.resourceBlock(w, r, dependsOn[r]); r.Status != nil {
			o.statusBlock(w, r)
		}
	}
	return w.out
}

func (o Options) resourceBlock(w *writer, r *Resource, dependsOn []string) {
	w.block(fmt.Sprintf("resource %q %q", o.ResourceType, r.Name), func() {
		if o.ProviderAlias != "" {
			w.attribute("provider", expression(o.provider()))
		}
		if o.ResourceType == KubectlManifest {
			kubectlManifest(w, r)
		} else {
			kubernetesManifest(w, r)
		}
		if len(dependsOn) > 0 {
			w.attribute("depends_on", expressions(dependsOn))
		}
		if r.PreventDestroy {
			w.block("lifecycle", func() { w.attribute("prevent_destroy", tree.Bool(true)) })
		}
	})
}

func kubernetesManifest(w *writer, r *Resource) {
	w.comments = schemalessComments(r)
	w.attribute("manifest", r.Root)
	if fields := r.ComputedFields(); fields != nil {
		w.attribute("computed_fields", tree.Strings(fields...))
	}
	if manager := fieldManager(r, "name"); tree.Len(manager) > 0 {
		w.block("field_manager", func() { w.attributes(manager) })
	}
	if r.Wait == nil {
		return
	}
	w.block("wait", func() {
		if r.Wait.Rollout {
			w.attribute("rollout", tree.Bool(true))
		}
		if len(r.Wait.Fields) > 0 {
			fields := tree.Map()
			for _, path := range slices.Sorted(maps.Keys(r.Wait.Fields)) {
				tree.Append(fields, path, tree.String(string(r.Wait.Fields[path])))
			}
			w.attribute("fields", fields)
		}
		conditions(w, r.Wait)
	})
}

func schemalessComments(r *Resource) map[*tree.Node]string {
	if len(r.Schemaless) == 0 {
		return nil
	}
	comments := map[*tree.Node]string{}
	for path, replaces := range r.Schemaless {
		for _, match := range tree.Find(r.Root, tree.MustParsePath(path)) {
			comments[match.Value] = "schemaless: the CRD takes any content here"
			if replaces {
				comments[match.Value] = "schemaless: any change makes Terraform replace this object"
			}
		}
	}
	return comments
}

func fieldManager(r *Resource, nameKey string) *tree.Node {
	settings := tree.Map()
	if r.FieldManager != "" {
		tree.Append(settings, nameKey, tree.String(r.FieldManager))
	}
	if r.ForceConflicts {
		tree.Append(settings, "force_conflicts", tree.Bool(true))
	}
	return settings
}

func conditions(w *writer, wait *config.Wait) {
	for _, condition := range wait.Conditions {
		w.block("condition", func() { w.attributes(tree.Texts("type", condition.Type, "status", string(condition.Status))) })
	}
}

func kubectlManifest(w *writer, r *Resource) {
	w.attribute("yaml_body", tree.String(string(emit.YAML(r.Root))))
	wait := cmp.Or(r.Wait, &config.Wait{})
	settings := fieldManager(r, "field_manager")
	tree.Append(settings, "server_side_apply", tree.Bool(true))
	// Its default is to wait, which never ends for pods that need a later stage.
	tree.Append(settings, "wait_for_rollout", tree.Bool(wait.Rollout))
	if len(r.Computed) > 0 {
		tree.Append(settings, "ignore_fields", tree.Strings(appendNew(nil, r.Computed, func(p tree.Path) string { return dotted(p, "%d") })...))
	}
	w.gap()
	w.attributes(settings)
	if len(wait.Fields)+len(wait.Conditions) == 0 {
		return
	}
	w.block("wait_for", func() {
		for _, path := range slices.Sorted(maps.Keys(wait.Fields)) {
			pattern := string(wait.Fields[path])
			if pattern == "*" { // kubernetes_manifest's shorthand for any value
				pattern = ".*"
			}
			w.block("field", func() {
				w.attributes(tree.Texts("key", dotted(tree.MustParsePath(path), "[%d]"), "value", pattern, "value_type", "regex"))
			})
		}
		conditions(w, wait)
	})
}

// dotted spells a path as kubectl_manifest does, with a dot before every step.
func dotted(path tree.Path, indexFormat string) string {
	steps := make([]string, len(path))
	for i, step := range path {
		var isKey bool
		if steps[i], isKey = step.Key(); !isKey {
			steps[i] = fmt.Sprintf(indexFormat, step.Index())
		}
	}
	return strings.Join(steps, ".")
}
