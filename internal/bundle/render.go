package bundle

import (
	"cmp"

	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/manifest/emit"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/project/outdir"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/terraform"
)

// namedResources returns nothing for a plain YAML or JSON file, which needs no names.
func (r *Result) namedResources(earlier outdir.State) ([]*terraform.Resource, error) {
	if r.context.Target == filters.Kubectl && !r.Spec.Split {
		return nil, nil
	}
	resources, err := r.Resources()
	if err != nil {
		return nil, err
	}
	collided, err := terraform.AssignNames(resources, earlier.Objects)
	if format := r.Spec.OutputFormat(); format == config.HCL || format == config.Module {
		for _, resource := range collided {
			r.notice(filters.Warning, config.RuleAddress, nil, "its address would collide with another object's, so it is "+resource.Name,
				"if Terraform already has it under the plain address, add a moved block or set objects[].address").Object = filters.Object(resource.ID)
		}
	}
	return resources, err
}

func (in *Input) terraformOptions() terraform.Options {
	options := terraform.Options{ResourceType: cmp.Or(in.Spec.ResourceType, terraform.KubernetesManifest), ProviderAlias: in.Spec.ProviderAlias()}
	options.ImportModule, options.Import = in.Spec.Imports()
	return options
}

func (r *Result) renderFile(resources []*terraform.Resource) []byte {
	switch r.Spec.OutputFormat() {
	case config.JSON:
		return emit.JSONList(r.Roots())
	case config.HCL:
		return r.terraformOptions().Flat(resources)
	case config.Map:
		for i, resource := range resources {
			if resource.HasSettings() {
				r.notice(filters.Warning, config.RuleStateless, r.Objects[i], "the object needs settings such as computed_fields, which a map of manifests cannot carry",
					"use `vendorize external`, whose result has them, or --format module")
			}
		}
		return emit.JSON(terraform.Maps(resources))
	}
	return emit.YAMLStream(r.Roots())
}

func (r *Result) renderFolder(resources []*terraform.Resource) []outdir.File {
	switch r.Spec.OutputFormat() {
	case config.Module:
		return r.terraformOptions().Module(resources)
	case config.HCL:
		return r.terraformOptions().Split(resources)
	case config.JSON:
		return splitFiles(resources, ".json", emit.JSON)
	}
	files := splitFiles(resources, ".yaml", emit.YAML)
	names := tree.List()
	for _, file := range files {
		names.Content = append(names.Content, tree.String(file.Path))
	}
	kustomization := tree.Texts("apiVersion", "kustomize.config.k8s.io/v1beta1", "kind", "Kustomization")
	tree.Append(kustomization, "resources", names)
	return append(files, outdir.File{Path: "kustomization.yaml", Data: emit.YAML(kustomization)})
}

func splitFiles(resources []*terraform.Resource, extension string, encode func(*tree.Node) []byte) []outdir.File {
	return parallel.Map(resources, func(r *terraform.Resource) outdir.File {
		return outdir.File{Path: outdir.FileName(r.Name, extension), Data: encode(r.Root)}
	})
}
