package review

import (
	"cmp"
	"fmt"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/report"
)

func (c *comparison) definition(id object.ID, old, next *crd.Definition) {
	note := func(level Level, changeType, format string, args ...any) {
		c.add(Change{Level: level, Type: changeType, Object: id, Message: fmt.Sprintf(format, args...)})
	}
	kind := next.Kind.Kind
	if before, after := conversion(old), conversion(next); before != after {
		note(Warning, typeConstraint, "the conversion strategy of %s goes from %s to %s", kind, before, after)
	}
	for _, before := range old.Versions {
		switch after := next.Version(before.Name); {
		case after == nil && before.Storage: // which is a hazard
		case before.Served && (after == nil || !after.Served):
			note(Breaking, typeVersionRemoved, "%s lost the served version %s: manifests that use it will be rejected", kind, before.Name)
		case after == nil:
			note(Warning, typeVersionRemoved, "%s lost the unserved version %s: the update is refused if objects were ever stored in it", kind, before.Name)
		case after.Served:
			s := schemaComparison{comparison: c, id: id, version: before.Name}
			if before.StatusSubresource && !after.StatusSubresource {
				s.note(Warning, typeConstraint, nil, "the status subresource is removed, so the server now stores a status that a manifest has")
			} else if !before.StatusSubresource && after.StatusSubresource {
				s.note(Warning, typeConstraint, nil, "the status subresource is added, so the server now ignores a status that a manifest has")
			}
			if s.roots(&before, after); len(s.added) > 0 {
				message := fmt.Sprintf("%s added: %s", report.Count(len(s.added), "field"), summarize(pathsOf(s.added)))
				c.add(Change{Level: Info, Type: typeFieldsAdded, Object: id, Versions: []string{before.Name}, Message: message, Fields: s.added})
			}
		}
	}
	for _, after := range next.Versions {
		before := old.Version(after.Name)
		if after.Storage && (before == nil || !before.Storage) {
			note(Warning, typeStorage, "%s is now stored as %s", kind, after.Name)
		} else if after.Served && (before == nil || !before.Served) {
			note(Info, typeVersionAdded, "%s gained the version %s", kind, after.Name)
		}
	}
}

func conversion(d *crd.Definition) string {
	return cmp.Or(tree.Text(d.Root, "spec", "conversion", "strategy"), "None")
}
