package format

import (
	"github.com/vendorize/vendorize/internal/manifest/emit"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/plan"
	"github.com/vendorize/vendorize/internal/terraform/facts"
)

// yamlFormat is a stream of manifests, or a folder of them with a kustomization.
type yamlFormat struct{}

func (yamlFormat) Name() string { return "yaml" }

func (yamlFormat) Extensions() []string { return []string{".yaml", ".yml"} }

func (yamlFormat) Target() facts.Target { return facts.Manifests }

func (yamlFormat) Read(file File) (Contents, error) { return readManifests(file) }

func (yamlFormat) File(p *plan.Plan) []byte { return emit.YAMLStream(roots(p.Objects)) }

func (yamlFormat) Folder(p *plan.Plan) []File {
	files := fileForEach(p.Objects, "", ".yaml", func(o *plan.Object) []byte { return emit.YAML(o.Root) })
	names := tree.List()
	for _, file := range files {
		names.Content = append(names.Content, tree.String(file.Path))
	}
	kustomization := tree.Texts("apiVersion", "kustomize.config.k8s.io/v1beta1", "kind", "Kustomization")
	tree.Append(kustomization, "resources", names)
	return append(files, File{"kustomization.yaml", emit.YAML(kustomization)})
}
