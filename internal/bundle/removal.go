package bundle

import (
	"fmt"
	"maps"
	"slices"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/project/outdir"
	"github.com/vendorize/vendorize/internal/terraform"
)

func remember(resources []*terraform.Resource) map[string]outdir.Object {
	objects := make(map[string]outdir.Object, len(resources))
	for _, r := range resources {
		if r.ID.Name != "" {
			objects[r.ID.Key()] = outdir.Object{ID: r.ID, Name: r.Name, FormerNames: r.FormerNames}
		}
	}
	return objects
}

// guardRemovals stands in for prevent_destroy, which is no help once its block is gone.
func (r *Result) guardRemovals(remembered outdir.State) {
	earlier, next := map[string]object.ID{}, map[string]object.ID{}
	for _, id := range r.Earlier {
		earlier[id.Key()] = id
	}
	for key, o := range remembered.Objects {
		earlier[key] = o.ID
	}
	if len(earlier) == 0 {
		return
	}
	for _, id := range r.IDs() {
		next[id.Key()] = id
	}
	allowed, _ := object.ParseSelectors(r.Spec.AllowRemoval)
	for _, key := range slices.Sorted(maps.Keys(earlier)) {
		id := earlier[key]
		now, stays := next[key]
		if !object.StageOf(id.GroupKind(), true).IsFirst() || stays && (now.APIVersion == id.APIVersion || r.context.Target == filters.Kubectl) {
			continue
		}
		fate, contents := "drop", "everything in it"
		if stays {
			fate = "replace, for its new apiVersion,"
		}
		if id.GroupKind() == object.CRD {
			contents = "all of its resources"
		}
		severity, remedy := filters.Error, fmt.Sprintf("to keep it, `terraform state rm` it first; then, or to let it go, pass --allow-removal %s", id)
		if slices.ContainsFunc(allowed, func(s object.Selector) bool { return s.Matches(id) }) {
			severity, remedy = filters.Warning, "to keep it in the cluster, `terraform state rm` it before you apply"
		}
		message := fmt.Sprintf("regenerating would %s this %s, and destroying it destroys %s", fate, id.Kind, contents)
		r.notice(severity, config.RuleRemoval, nil, message, remedy).Object = filters.Object(id)
	}
}
