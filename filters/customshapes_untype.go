package filters

import (
	"fmt"
	"strings"

	"github.com/vendorize/vendorize/internal/kube/crd"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/facts"
)

// untypeDefinitions cures the troubles of the resources in their CRDs. What an earlier run
// untyped stays so, since a live resource may still have the shape that needed it.
func untypeDefinitions(r *run) {
	if !r.declaring && len(r.Ledger.Declared) == 0 {
		return
	}
	samples := map[*crd.Version][]*tree.Node{}
	for _, root := range r.samples() {
		id := object.Identify(root)
		if version := r.definitions.VersionOf(id); version != nil && r.declaring && senderOf(&r.Ledger.Brief, id, &facts.Object{}).foreseen.Typed {
			samples[version] = append(samples[version], root)
		}
	}
	for _, s := range r.subjects {
		definition := r.definitions[object.GroupKind{Group: tree.Text(s.root, "spec", "group"), Kind: tree.Text(s.root, "spec", "names", "kind")}]
		if definition == nil || definition.Root != s.root || definition.Legacy {
			continue
		}
		known := len(s.findings)
		for i := range definition.Versions {
			u := untyper{subject: s, index: i, version: &definition.Versions[i], declared: r.Ledger.Declared}
			u.cure(samples[u.version])
		}
		if len(s.findings) > known && (r.declaring || object.Annotation(s.root, object.SchemalessAnnotation) != nil) {
			known = len(s.findings)
			annotateOpenPaths(s)
			for i := known; i < len(s.findings); i++ {
				s.findings[i].Rule = schemalessName // whose annotation it is
			}
		}
	}
}

// untyper works on one version of an emitted CRD.
type untyper struct {
	*subject
	index    int
	version  *crd.Version
	declared declarations
}

func (u untyper) key() string { return u.id.Name + "/" + u.version.Name }

func (u untyper) cure(samples []*tree.Node) {
	if len(samples)+len(u.declared[u.key()+untypedSuffix])+len(u.declared[u.key()+emptiedSuffix]) == 0 {
		return
	}
	before := tree.Clone(u.version.Schema)
	for _, path := range u.declared.recall(u.key() + untypedSuffix) {
		u.untype(path)
	}
	// Untyping one list makes the lists around it open, so another may then need it.
	for again := true; again; {
		again = false
		for _, sample := range samples {
			for _, path := range u.cures(sample) {
				again = u.untype(path) || again
			}
		}
	}
	u.makeAtomic(samples)
	reportEdits(u.subject, schemaPath(u.index), before, u.version.Schema)
}

// cures returns what must be untyped for a resource, and for its installed form, which Terraform reads through the new schema.
func (u untyper) cures(sample *tree.Node) []tree.Path {
	var paths []tree.Path
	for _, trouble := range crd.Troubles(u.version.Schema, sample) {
		paths = append(paths, trouble.Cure)
	}
	installed, managed := u.run.installedForm(sample)
	if !managed {
		return paths
	}
	if old, known := u.run.installedSchema(sample, u.id.Name); known {
		for _, obstacle := range crd.Obstacles(old, u.version.Schema, installed) {
			if !obstacle.Retyped {
				paths = append(paths, obstacle.Path)
			}
		}
	}
	return paths
}

func (u untyper) untype(path tree.Path) bool {
	untyped, changed := crd.Untype(u.version.Schema, path)
	if !changed {
		return false
	}
	u.declared.remember(u.key()+untypedSuffix, untyped.Path)
	u.changed(schemaPath(u.index), problem{
		message: fmt.Sprintf("kubernetes_manifest cannot handle %s while it has a type, so vendorize removes the type from the CRD; the server gives up %s", untyped.Path, strings.Join(untyped.GivenUp, "; ")),
		remedy:  "if the server must do that, or an operator adds keys there, use " + unlimitedTypeFlag,
	})
	return true
}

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
