package format

import (
	"github.com/vendorize/vendorize/internal/manifest/emit"
	"github.com/vendorize/vendorize/internal/pipeline/plan"
	"github.com/vendorize/vendorize/internal/terraform/facts"
)

// jsonFormat is a List, or a folder of manifests.
type jsonFormat struct{}

func (jsonFormat) Name() string { return "json" }

func (jsonFormat) Extensions() []string { return []string{".json"} }

func (jsonFormat) Target() facts.Target { return facts.Manifests }

func (jsonFormat) Read(file File) (Contents, error) { return readManifests(file) }

func (jsonFormat) File(p *plan.Plan) []byte { return emit.JSONList(roots(p.Objects)) }

func (jsonFormat) Folder(p *plan.Plan) []File {
	return fileForEach(p.Objects, "", ".json", func(o *plan.Object) []byte { return emit.JSON(o.Root) })
}
