package policy

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/pipeline/plan"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// readyConditions holds the condition that stands in for a rollout, for kinds that have none.
var readyConditions = map[string]string{
	"Job.batch": "Complete", "Pod": "Ready", object.CRD.String(): "Established", "APIService.apiregistration.k8s.io": "Available",
}

// resolveWait returns what an object's resource type can wait for, and refuses the rest.
func resolveWait(wait config.Wait, entry *plan.Entry, definitions crd.Index, notes *report.Notes) *resource.Wait {
	resolved, version := &resource.Wait{Rollout: wait.Rollout, Fields: map[string]string{}}, definitions.VersionOf(entry.ID)
	for _, text := range slices.Sorted(maps.Keys(wait.Fields)) {
		path := resource.Traversal(tree.MustParsePath(text), entry.ID, version)
		resolved.Fields[path.String()] = string(wait.Fields[text])
		// Without its CRD, a key in brackets may well be a map's.
		uncertain := version == nil && !builtin.Is(entry.ID.GroupKind()) && entry.Type != nil && entry.Type.Limits().Typed
		if entry.Type != nil && !entry.Type.CanWaitFor(path) && !uncertain {
			notes.Add(filters.Error, report.RuleOverrides, entry.Root, entry.Type.Name()+" cannot name this key in a wait, so the apply would wait until it times out",
				"wait for another field, or for a condition").Path = text
		}
	}
	for _, condition := range wait.Conditions {
		// YAML reads a bare True as a boolean, which is then spelt in lower case.
		state := strings.NewReplacer("true", "True", "false", "False").Replace(cmp.Or(string(condition.Status), "True"))
		resolved.Conditions = append(resolved.Conditions, resource.Condition{Type: condition.Type, Status: state})
	}
	if !wait.Rollout || entry.Type == nil || builtin.RollsOut(entry.Root) {
		return resolved
	}
	if condition := readyConditions[entry.ID.GroupKind().String()]; condition != "" {
		notes.Add(filters.Info, report.RuleOverrides, entry.Root, "a "+entry.ID.Kind+" has no rollout", "wait for its condition "+condition).Fixed = true
		return &resource.Wait{Conditions: []resource.Condition{{Type: condition, Status: "True"}}}
	}
	notes.Add(filters.Error, report.RuleOverrides, entry.Root, "Terraform can wait for a rollout only of a Deployment, or of a DaemonSet or StatefulSet whose strategy is RollingUpdate",
		"wait for fields or conditions instead")
	return resolved
}

func applyTimeouts(timeouts config.Timeouts, entry *plan.Entry, notes *report.Notes) {
	old := entry.Settings.Timeouts
	entry.Settings.Timeouts = resource.Timeouts{Create: cmp.Or(timeouts.Create, old.Create), Update: cmp.Or(timeouts.Update, old.Update), Delete: cmp.Or(timeouts.Delete, old.Delete)}
	if entry.Type != nil && timeouts.Delete != "" && entry.Type.Limits().FixedDeleteTimeout {
		notes.Add(filters.Warning, report.RuleOverrides, entry.Root, entry.Type.Name()+" has no setting for the time that a deletion may take, so timeouts.delete has no effect", "remove it")
	}
}
