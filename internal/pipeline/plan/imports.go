package plan

import (
	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// guardImport keeps an import from destroying a resource: a typed one is
// replaced if it is imported while the cluster's CRD is schemaless.
func (in Input) guardImport(o *Object, notes *report.Notes) {
	if in.Import && o.ImportIdentity() != nil {
		notes.Add(filters.Warning, report.RuleImport, o.Root, "no import id can hold a name with = or a comma, so the object is imported by its identity",
			"apply with Terraform 1.12 or later, and version 2.38 or later of the provider").Fixed = true
	}
	if limits := o.limits(); in.Import && o.Type != nil && o.ID.GroupKind() == object.Secret && !limits.PrintsSecrets && !limits.OnlySecrets {
		notes.Add(filters.Warning, report.RuleImport, o.Root, "the plan that imports this Secret as "+o.Type.Name()+" prints its live values", "use --secret-type "+resource.SecretType().Name())
	}
	if in.Import && o.isSealedSecret() {
		o.refuseSealedSecret(report.RuleImport, notes)
	}
	if !in.Import || !o.limits().Typed || !o.IsCustom() {
		return
	}
	switch {
	case o.ReplacedOnChange():
		notes.Add(filters.Error, report.RuleImport, o.Root, "the resource is schemaless, so Terraform would destroy and recreate it on import",
			"use --schemaless declare --force-conflicts with its CRD in the bundle, or --resource-type "+resource.UnlimitedType().Name())
	case o.Schema == nil:
		o.PreventDestroy = true
	case len(in.Declared[in.Definitions[o.ID.GroupKind()].Name+"/"+o.Schema.Name]) > 0:
		o.PreventDestroy = true
		notes.Add(filters.Warning, report.RuleImport, o.Root, "until its declared CRD is applied, importing the resource could replace it, so it has prevent_destroy for now",
			"apply the CRDs first, with -target="+FirstStageModule)
	}
}
