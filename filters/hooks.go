package filters

import (
	"fmt"

	"github.com/vendorize/vendorize/internal/kube/hook"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/support/shell"
)

var hooks = rule{
	name: "hooks",
	reason: "Finds the Helm and Argo CD hooks that do not run at an install, such as a `post-delete` Job that wipes the data. Terraform would " +
		"create them at once, so Terraform formats leave them out unless `--keep-hook` selects them. Other formats keep them, with a " +
		"warning. In `hcl` and `module`, a chart's install hooks become ordered steps of the apply.",
	run: func(r *run) {
		kept := r.selected(r.Ledger.Brief.KeptHooks)
		for i, s := range r.subjects {
			key := hook.Later(s.root)
			if key == "" || kept[i] {
				makeStep(s)
				continue
			}
			is := fmt.Sprintf("the object is a hook for %s, which does not run at an install", tree.Text(object.Annotation(s.root, key)))
			keep := "--keep-hook " + shell.Quote(s.id.String())
			if !s.forTerraform {
				s.report(Warning, annotationPath(key), problem{message: is + ", yet kubectl would create it at once", remedy: "leave it out with --exclude, or confirm it with " + keep})
				continue
			}
			p := problem{message: is + ", so it is left out", remedy: "run it yourself when that phase comes, or create it at the install with " + keep}
			if !s.inBlock {
				p.remedy += "; if it is in Terraform's state, `terraform state rm` it before you apply"
			}
			s.changed(annotationPath(key), p)
			s.leftOut, s.disowned = true, true
			if s.chartHook().AtUpgrade() {
				r.Ledger.UpgradeHooks = append(r.Ledger.UpgradeHooks, s.root)
			}
		}
	},
}
