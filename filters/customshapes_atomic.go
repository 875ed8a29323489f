package filters

import (
	"fmt"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// makeAtomic lets a value become empty. It is for good, since the server would
// know no owner for the fields of an object that stopped being atomic, and never remove them.
func (u untyper) makeAtomic(samples []*tree.Node) {
	key := u.key() + emptiedSuffix
	for _, sample := range samples {
		if installed, managed := u.run.installedForm(sample); managed {
			u.declared.remember(key, crd.Emptied(u.version.Schema, installed, sample)...)
		}
	}
	for _, path := range u.declared.recall(key) {
		if at, changed := crd.MakeAtomic(u.version.Schema, path); changed {
			u.changed(schemaPath(u.index), problem{
				message: fmt.Sprintf("server-side apply would turn the emptied %s into null, so %s is made atomic in the CRD; two field managers can then no longer share its fields", path, at),
				remedy:  "if an operator writes there, leave the empty value out with a patch",
			})
		}
	}
}
