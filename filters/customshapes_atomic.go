package filters

import (
	"fmt"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// makeAtomic lets a value become empty. It is for good, since the server would
// know no owner for the fields of an object that stopped being atomic, and never remove them.
func (u untyper) makeAtomic(samples []*tree.Node) {
	key := u.key() + emptiedSuffix
	for _, sample := range samples {
		id := object.Identify(sample)
		if before := u.brief.Memory.Object(id); before.ID.APIVersion == id.APIVersion && before.ResourceType != "" {
			u.declared.remember(key, crd.Emptied(u.version.Schema, before.Written().Manifest, sample)...)
		}
	}
	for _, path := range u.declared.recall(key) {
		if at, changed := crd.MakeAtomic(u.version.Schema, path); changed {
			u.changed(u.schemaPath(), problem{
				message: fmt.Sprintf("server-side apply would turn the emptied %s into null, so %s is made atomic in the CRD; two field managers can then no longer share its fields", path, at),
				remedy:  "if an operator writes there, leave the empty value out with a patch",
			})
		}
	}
}
