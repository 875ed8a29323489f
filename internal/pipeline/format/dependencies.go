package format

import (
	"regexp"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/plan"
)

var notInLabel = regexp.MustCompile(`[^\w-]`)

// dependencyAdvice is the README's paragraph on other bundles. A module cannot wait for its siblings, so the root has to say it.
func dependencyAdvice(p *plan.Plan) string {
	var modules []string
	for _, name := range p.DependsOn {
		label := notInLabel.ReplaceAllString(name, "_")
		if !tree.IsIdentifier(label) {
			label = "_" + label
		}
		modules = append(modules, "module."+label)
	}
	slices.Sort(modules)
	text := "It depends on other bundles, which must be installed first. If the root module calls them under their own names,\n" +
		"add this to the block that calls this module:\n\n    depends_on = [" + strings.Join(slices.Compact(modules), ", ") + "]"
	if p.NeedsTwoApplies() {
		text += "\n\nThat orders the apply, but Terraform needs their CRDs in the cluster to plan this module's custom resources.\n" +
			"So apply those modules with `-target` first, at the first install and whenever their CRDs change."
	}
	return text
}
