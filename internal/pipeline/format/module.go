package format

import (
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/plan"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

const firstStageFolder = "crds/"

// moduleFormat is a Terraform module, with a nested one for Namespaces and CRDs.
type moduleFormat struct{}

func (moduleFormat) Name() string { return "module" }

func (moduleFormat) Extensions() []string { return nil }

func (moduleFormat) Target() facts.Target {
	return facts.Target{Terraform: true, Settings: true, Blocks: true, Staged: true}
}

func (moduleFormat) Read(file File) (Contents, error) { return readBlocks(file) }

func (moduleFormat) Folder(p *plan.Plan) []File {
	first, rest := p.Stages()
	return slices.Concat(
		resourceFiles(firstStageFolder, first),
		kubectlVariables(firstStageFolder, first),
		resourceFiles("", rest),
		kubectlVariables("", p.Objects), // the root passes them on to the first stage
		stateFiles(p),
		[]File{
			{firstStageFolder + "versions.tf", versions(p, plan.OldestTerraform, "")},
			{"versions.tf", versions(p, p.TerraformVersion(), p.ProviderAlias)},
			{"crds.tf", firstStageCall(p, runsKubectl(first))},
			{"README.md", readme(p)},
		},
	)
}

func versions(p *plan.Plan, terraformVersion, alias string) []byte {
	var w hcl.Writer
	w.Block("terraform", func() {
		w.Attribute("required_version", tree.String(terraformVersion))
		w.Block("required_providers", func() {
			for _, provider := range p.Providers() {
				requirement := tree.Texts("source", provider.Source, "version", provider.Version)
				if alias != "" {
					tree.Append(requirement, "configuration_aliases", tree.List(hcl.Expression(provider.Name+"."+alias)))
				}
				w.Attribute(provider.Name, requirement)
			}
		})
	})
	return w.Bytes()
}

func firstStageCall(p *plan.Plan, withKubectl bool) []byte {
	var w hcl.Writer
	w.Block(`module "crds"`, func() {
		w.Attribute("source", tree.String("./crds"))
		if p.ProviderAlias != "" {
			providers := tree.Map()
			for _, t := range p.Types() {
				tree.Set(providers, t.Provider().Name, hcl.Expression(t.Provider().Name+"."+p.ProviderAlias))
			}
			w.Attribute("providers", providers)
		}
		if withKubectl {
			w.Attribute("kube_context", hcl.Expression("var.kube_context"))
			w.Attribute("kubeconfig", hcl.Expression("var.kubeconfig"))
		}
	}, "Namespaces and CRDs, which must exist before the rest.")
	return w.Bytes()
}
