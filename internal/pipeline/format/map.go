package format

import (
	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/emit"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/plan"
	"github.com/vendorize/vendorize/internal/terraform/facts"
	"github.com/vendorize/vendorize/internal/terraform/memory"
)

// mapFormat is manifests by their keys, for a for_each that the user writes.
type mapFormat struct{}

func (mapFormat) Name() string { return "map" }

func (mapFormat) Extensions() []string { return nil }

func (mapFormat) Target() facts.Target { return facts.ManifestMap }

func (mapFormat) File(p *plan.Plan) []byte {
	first, rest := p.Stages()
	return emit.JSON(tree.Map(tree.Field{Key: "crds", Value: ByKey(first)}, tree.Field{Key: "resources", Value: ByKey(rest)}))
}

func (mapFormat) Read(file File) (Contents, error) {
	documents, err := new(decode.Decoder).Documents(file.Path, file.Data)
	contents := Contents{HasResources: hasResources(file.Data)}
	for _, document := range documents {
		for _, match := range tree.Find(document.Root, tree.NewPath().Any().Any()) {
			contents.Objects = append(contents.Objects, memory.Of(memory.Written{Manifest: match.Value}))
		}
	}
	return contents, err
}

// ByKey returns a map of the objects' manifests, ready for for_each.
func ByKey(objects []*plan.Object) *tree.Node {
	manifests := tree.Map()
	for _, o := range objects {
		tree.Append(manifests, o.ID.Key(), o.Root)
	}
	return manifests
}
