package format

import (
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/plan"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
	"github.com/vendorize/vendorize/internal/terraform/memory"
)

const (
	firstStageFolder = "crds/"
	oldestTerraform  = ">= 1.5"
)

// moduleFormat is a Terraform module, with a nested one for Namespaces and CRDs.
type moduleFormat struct{}

func (moduleFormat) Name() string { return "module" }

func (moduleFormat) Extensions() []string { return nil }

func (moduleFormat) Target() facts.Target {
	return facts.Target{Terraform: true, Settings: true, Blocks: true, Staged: true}
}

func (moduleFormat) Read(file File) ([]memory.Object, error) { return readBlocks(file) }

func (moduleFormat) Folder(p *plan.Plan) []File {
	first, rest := p.Stages()
	terraformVersion := oldestTerraform
	if len(p.Removed) > 0 {
		terraformVersion = ">= 1.7" // which brought removed blocks
	}
	return slices.Concat(
		resourceFiles(firstStageFolder, first),
		kubectlVariables(firstStageFolder, first),
		resourceFiles("", rest),
		kubectlVariables("", p.Objects), // the root passes them on to the first stage
		stateFiles(p),
		[]File{
			{firstStageFolder + "versions.tf", versions(p, oldestTerraform, "")},
			{"versions.tf", versions(p, terraformVersion, p.ProviderAlias)},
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
			for _, t := range p.Types() {
				provider := t.Provider()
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
