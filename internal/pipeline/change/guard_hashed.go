package change

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/report"
)

// guardHashed warns of a ConfigMap or a Secret with a hashed name that the state would destroy before the pods have stopped using it.
func guardHashed(c *Change) []Hazard {
	if c.Action != Destroy || !c.hasNextGeneration() || c.Before.Written().GoesLast {
		return nil
	}
	command := []string{"terraform", "apply"}
	for _, other := range c.changes {
		if other.After != nil && other.After.Stage == object.StageWorkloads && bytes.Contains(tree.JSON(cmp.Or(other.edited(), tree.Null())), tree.JSON(tree.String(c.ID.Name))) {
			command = append(command, "-target="+other.address())
		}
	}
	if len(command) == 2 {
		return nil
	}
	return []Hazard{{
		Kind: Kind{report.RuleRemoval, "object-removed"}, Gate: Warned, Mild: true,
		Message: "Terraform will destroy it before it updates the workloads that use it, so their old pods could not start again if the rollout got stuck",
		Steps:   Steps{First: "first run " + Command(command...) + ChildModuleAdvice},
	}}
}

func (c *Change) hasNextGeneration() bool {
	generation := withoutHash(c.ID)
	return generation != "" && slices.ContainsFunc(c.arrivals[c.ID.GroupKind()], func(next *Change) bool { return withoutHash(next.ID) == generation })
}

// IsHashed reports whether an object is a ConfigMap or a Secret whose name changes with its content.
func IsHashed(id object.ID) bool { return withoutHash(id) != "" }

// contentHash matches the end of a name as kustomize's generators write it, or a start of a hexadecimal digest.
var contentHash = regexp.MustCompile(`[-.]([2456789bcdfghkmt]{10}|[0-9a-f]{6,64})$`)

// withoutHash returns what the names of an object's generations share, or "" if its name ends in no hash. Digits alone may be a date.
func withoutHash(id object.ID) string {
	if id.APIVersion != "v1" || id.Kind != "ConfigMap" && id.Kind != object.Secret.Kind {
		return ""
	}
	hash := contentHash.FindString(id.Name)
	if !strings.ContainsFunc(hash, unicode.IsLetter) {
		return ""
	}
	return fmt.Sprint(id.Namespace, "/", strings.TrimSuffix(id.Name, hash), "/", len(hash))
}
