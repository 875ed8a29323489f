package change

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/vendorize/vendorize/internal/kube/builtin"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/pipeline/report"
)

// guardRemoval stands in for prevent_destroy, which is no help once its block is gone.
func guardRemoval(c *Change) []Hazard {
	if c.Action != Destroy {
		return nil
	}
	loss := builtin.LossOf(c.ID, c.Installed()).Destroyed
	if loss == "" && c.Installed() == nil && c.Before.Guarded {
		loss = "may delete data"
	}
	if loss == "" || c.isSuperseded() {
		return nil
	}
	keep := "to keep it in the cluster, tell the tool that applies this output, such as Flux or Argo CD, not to delete it"
	if c.output.Target.Terraform {
		keep = "to keep it in the cluster, run " + Command("terraform", "state", "rm", c.InstalledAddress()) + " before you apply (in a child module, with module.NAME. in front of the address)"
	}
	return []Hazard{{
		Kind: Kind{report.RuleRemoval, "object-removed"}, Gate: NeedsAllowRemoval,
		Message: fmt.Sprintf("regenerating would drop this %s, and destroying it %s", c.ID.Kind, loss),
		Steps:   Steps{First: keep + "; then, or to let it go, pass ", Reminder: keep},
	}}
}

// isSuperseded reports whether a new object has all that this one had: it is the next generation of a
// Secret with a hashed name, or the same object, which was written with no namespace while its scope was unknown.
func (c *Change) isSuperseded() bool {
	generation := withoutHash(c.ID)
	if generation == "" && c.ID.Namespace != "" {
		return false
	}
	return slices.ContainsFunc(c.arrivals[c.ID.GroupKind()], func(next *Change) bool {
		return c.ID.Namespace == "" && next.ID.Name == c.ID.Name || generation != "" && withoutHash(next.ID) == generation && !builtin.MarkedToKeep(c.Installed())
	})
}

// contentHash matches the end of a name as kustomize's generators write it, or a start of a hexadecimal digest.
var contentHash = regexp.MustCompile(`[-.]([2456789bcdfghkmt]{10}|[0-9a-f]{6,64})$`)

// withoutHash returns what the names of a Secret's generations share, or "" if its name ends in no hash. Digits alone may be a date.
func withoutHash(id object.ID) string {
	hash := contentHash.FindString(id.Name)
	if id.GroupKind() != object.Secret || !strings.ContainsFunc(hash, unicode.IsLetter) {
		return ""
	}
	return fmt.Sprint(id.Namespace, "/", strings.TrimSuffix(id.Name, hash), "/", len(hash))
}
