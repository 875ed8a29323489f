package terraform

import (
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/project/outdir"
)

const (
	crdsModule = "module.crds"
	crdsFolder = "crds/"
)

// Module returns the resources, which are in apply order, as a module with a first stage for CRDs and Namespaces.
func (o Options) Module(resources []*Resource) []outdir.File {
	waitForCRDs(resources)
	boundary := slices.IndexFunc(resources, func(r *Resource) bool { return !object.StageOf(r.ID.GroupKind(), true).IsFirst() })
	if boundary < 0 {
		boundary = len(resources)
	}
	first, rest := resources[:boundary], resources[boundary:]
	inner := Options{ResourceType: o.ResourceType} // is handed the aliased provider as its default
	files := slices.Concat(
		inner.resourceFiles(crdsFolder, first, nil),
		o.resourceFiles("", rest, []string{crdsModule}),
		o.supportFiles(resources, true),
		[]outdir.File{
			{Path: crdsFolder + "versions.tf", Data: inner.versions()},
			{Path: "versions.tf", Data: o.versions()},
			{Path: "crds.tf", Data: o.firstStageCall(hasStatus(first))},
			{Path: "README.md", Data: o.readme(resources)},
		},
	)
	if !hasStatus(rest) { // the root passes them on to the first stage
		files = append(files, variablesFor("", first)...)
	}
	return files
}

func (o Options) versions() []byte {
	// Before 2.33.0 the provider replaces a resource on a change under any open path.
	requirement := tree.Texts("source", "hashicorp/kubernetes", "version", ">= 2.33.0")
	if o.ResourceType == KubectlManifest {
		requirement = tree.Texts("source", "alekc/kubectl", "version", ">= 2.1.0")
	}
	if o.ProviderAlias != "" {
		tree.Append(requirement, "configuration_aliases", tree.List(expression(o.provider())))
	}
	w := &writer{}
	w.block("terraform", func() {
		w.attribute("required_version", tree.String(">= 1.5"))
		w.block("required_providers", func() { w.attribute(o.providerName(), requirement) })
	})
	return w.out
}

func (o Options) firstStageCall(withStatus bool) []byte {
	w := &writer{}
	w.block(`module "crds"`, func() {
		w.attribute("source", tree.String("./crds"))
		if o.ProviderAlias != "" {
			w.attribute("providers", tree.MapOf(o.providerName(), expression(o.provider())))
		}
		if withStatus {
			w.attribute("kube_context", expression("var.kube_context"))
			w.attribute("kubeconfig", expression("var.kubeconfig"))
		}
	}, "Namespaces and CRDs, which must exist before the rest.")
	return w.out
}
