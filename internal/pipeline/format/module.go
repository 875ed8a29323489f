package format

import (
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/plan"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

const firstStageFolder = "crds/"

// moduleFormat is a Terraform module, with a nested one for Namespaces and CRDs.
type moduleFormat struct{}

func (moduleFormat) Name() string { return "module" }

func (moduleFormat) Extensions() []string { return nil }

func (moduleFormat) Target() facts.Target { return facts.Module }

func (moduleFormat) Read(file File) (Contents, error) { return readBlocks(file) }

func (moduleFormat) Folder(p *plan.Plan) []File {
	first, rest := p.Stages()
	inputs, arguments := firstStageInputs(p, first)
	return slices.Concat(
		resourceFiles(firstStageFolder, first),
		variableFiles(firstStageFolder, inputs),
		kubectlVariables(firstStageFolder, first),
		resourceFiles("", rest),
		variableFiles("", p.Variables),
		rootKubectlVariables(p),
		orderFiles(p),
		generatedFiles(p),
		outputFiles(p),
		stateFiles(p),
		uninstallFiles(p),
		[]File{
			{firstStageFolder + "versions.tf", versions(p.Providers(), plan.OldestTerraform, nil)},
			{"versions.tf", versions(append(p.Providers(), resource.GeneratingProviders(p.Generated)...), p.TerraformVersion(), p.ProviderAliases)},
			{"crds.tf", firstStageCall(p, first, arguments)},
			{"README.md", readme(p)},
		},
	)
}

func versions(providers []resource.Provider, terraformVersion string, aliases map[string]string) []byte {
	var w hcl.Writer
	w.Block("terraform", func() {
		w.Attribute("required_version", tree.String(terraformVersion))
		w.Block("required_providers", func() {
			for _, provider := range providers {
				requirement := tree.Texts("source", provider.Source, "version", provider.Version)
				if alias := aliases[provider.Name]; alias != "" {
					tree.Append(requirement, "configuration_aliases", tree.List(hcl.Expression(provider.Name+"."+alias)))
				}
				w.Attribute(provider.Name, requirement)
			}
		})
	})
	return w.Bytes()
}

func firstStageCall(p *plan.Plan, first []*plan.Object, arguments *tree.Node) []byte {
	var w hcl.Writer
	w.Block(`module "crds"`, func() {
		w.Attribute("source", tree.String("./crds"))
		if len(p.ProviderAliases) > 0 {
			passed := tree.Map()
			for _, provider := range p.Providers() {
				tree.Append(passed, provider.Name, hcl.Expression(strings.TrimSuffix(provider.Name+"."+p.ProviderAliases[provider.Name], ".")))
			}
			w.Attribute("providers", passed)
		}
		for name, value := range tree.Fields(arguments) {
			w.Attribute(name, value)
		}
		if runsKubectl(first) {
			w.Attribute("kube_context", hcl.Variable("kube_context"))
			w.Attribute("kubeconfig", hcl.Variable("kubeconfig"))
		}
	}, "Namespaces and CRDs, which must exist before the rest.")
	return w.Bytes()
}
