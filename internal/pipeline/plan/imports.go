package plan

import (
	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/kube/defaults"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/support/shell"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// ImportDanger is what can go wrong with import blocks that were written without a look at the state.
const ImportDanger = "if a Terraform state already has these objects at other addresses, the apply imports them and then destroys them at the old addresses, which deletes them from the cluster"

// adopt finds the objects that are in the cluster already, and warns of what adopting them can print or reset.
func (p *Plan) adopt(in Input, notes *report.Notes) {
	if p.Import && !p.MovesIn {
		notes.Add(filters.Warning, report.RuleImport, nil, ImportDanger, "if Terraform manages any of them, pass the output of `terraform state pull` with --moved-from")
	}
	for _, o := range p.Objects {
		if o.Adopts = o.Imported; o.Imported {
			o.warnOfImport(notes)
		}
		if o.Adopted = len(o.holdings) > 0 || o.Imported && o.isLeftByHelm(); o.Adopted {
			o.warnOfCount(notes)
		}
		if (o.Imported || o.Adopted) && o.Limits().Typed && o.IsCustom() {
			in.protectSchemaless(o, notes)
		}
	}
}

func (o *Object) warnOfImport(notes *report.Notes) {
	if o.ImportIdentity() != nil {
		notes.Add(filters.Warning, report.RuleImport, o.Root, "no import id can hold a name with = or a comma, so the object is imported by its identity",
			"apply with Terraform 1.12 or later, and version 2.38 or later of the provider").Fixed = true
	}
	if limits := o.Limits(); o.ID.GroupKind() == object.Secret && !limits.OnlySecrets && !limits.Releases {
		notes.Add(filters.Warning, report.RuleImport, o.Root, "the plan that imports this Secret as "+o.Type.Name()+" prints its live values, even those that the cluster added, such as a service account's token",
			"use --secret-type "+resource.SecretType().Name()+", or leave the Secret out with --exclude")
	}
}

// warnOfCount is for a workload that the user may have scaled since the install.
func (o *Object) warnOfCount(notes *report.Notes) {
	path := tree.NewPath("spec", "replicas")
	if o.Schema != nil {
		path = o.Schema.CountPath()
	} else if !defaults.HasReplicas(o.ID.GroupKind()) {
		return
	}
	if count := tree.Find(o.Root, path); len(path) > 0 && len(count) > 0 && tree.IsNumber(count[0].Value) {
		notes.Add(filters.Warning, report.RuleImport, o.Root, "if you have scaled this workload, the apply resets its count of replicas to "+count[0].Value.Value,
			"to keep the live count, pass --computed "+shell.Quote(o.ID.String()+":"+path.String())+", or set your own count with a patch or a value").Path = path.String()
	}
}

// protectSchemaless is needed because a typed resource is replaced if it is imported or changed while the cluster's CRD is schemaless.
func (in Input) protectSchemaless(o *Object, notes *report.Notes) {
	switch {
	case o.ReplacedOnChange() && o.Imported: // which a guard bars
	case o.ReplacedOnChange():
		o.PreventDestroy = true
		notes.Add(filters.Warning, report.RuleImport, o.Root, "the resource is schemaless, so Terraform would replace it if it differs from the one in the state; it has prevent_destroy for now",
			"if the plan fails on it, regenerate with --schemaless declare")
	case o.Schema == nil:
		o.PreventDestroy = true
	case len(in.Declared[in.Definitions[o.ID.GroupKind()].Name+"/"+o.Schema.Name]) > 0:
		if o.PreventDestroy = true; o.Imported {
			notes.Add(filters.Warning, report.RuleImport, o.Root, "until its declared CRD is applied, importing the resource could replace it, so it has prevent_destroy for now",
				"apply the CRDs first, with -target="+resource.InModule(in.ImportModule, facts.FirstStageModule))
		}
	}
}
