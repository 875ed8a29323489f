package format

import (
	"slices"
	"strings"

	"github.com/mitchellh/go-wordwrap"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/plan"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// stateFiles returns the blocks that change Terraform's state and no object.
func stateFiles(p *plan.Plan) []File {
	var files []File
	if len(p.Installs) > 0 {
		files = append(files, File{"releases.tf", resource.InstallBlocks(p.Installs)})
	}
	if len(p.Moves) > 0 {
		files = append(files, File{"moved.tf", movedBlocks(p.Moves)})
	}
	if len(p.Removed) > 0 {
		files = append(files, File{"removed.tf", removedBlocks(p.Removed)})
	}
	if blocks := adoptionBlocks(p); blocks != nil {
		files = append(files, File{importsFile(p), blocks})
	} else if awaiting := p.Imports(); len(awaiting) > 0 {
		files = append(files, File{plan.HandoverFile, importBlocks(p, awaiting,
			"Copy these blocks into a root module whose state has the objects, apply once, and delete the copy.",
			"If the objects are in a child module, put its address, such as module.NAME, before each address here.")})
	}
	return files
}

// adoptionBlocks returns the blocks that only a root module may have, or nil.
func adoptionBlocks(p *plan.Plan) []byte {
	imports := p.Imports()
	if !p.Adopts() || len(imports)+len(p.ForRoot.Moves)+len(p.ForRoot.Removed) == 0 {
		return nil
	}
	comments := []string{"These blocks adopt objects that exist already. Remove them after one apply."}
	if !p.MovesIn {
		warning := "WARNING: " + plan.ImportDanger + ". Regenerate with --moved-from in that case, and never apply a plan that destroys them."
		comments = append(comments, strings.Split(wordwrap.WrapString(warning, 110), "\n")...)
	}
	blocks := importBlocks(p, imports, comments...)
	if len(p.ForRoot.Moves) > 0 {
		blocks = slices.Concat(blocks, []byte("\n"), movedBlocks(p.ForRoot.Moves))
	}
	if len(p.ForRoot.Removed) > 0 {
		blocks = slices.Concat(blocks, []byte("\n"), removedBlocks(p.ForRoot.Removed))
	}
	return blocks
}

func movedBlocks(moves []plan.Move) []byte {
	var w hcl.Writer
	for _, move := range moves {
		w.Block("moved", func() {
			w.Attributes(tree.Map(tree.Field{Key: "from", Value: hcl.Expression(move.From)}, tree.Field{Key: "to", Value: hcl.Expression(move.To)}))
		})
	}
	return w.Bytes()
}

func removedBlocks(addresses []string) []byte {
	var w hcl.Writer
	w.Line("# These blocks take objects out of Terraform's state, and leave them in the cluster.")
	for _, address := range addresses {
		resource.WriteRemoved(&w, address)
	}
	return w.Bytes()
}

// importsFile is out of a child module's sight, since only a root module may have import blocks.
func importsFile(p *plan.Plan) string {
	if p.ImportModule != "" {
		return plan.HandoverFile
	}
	return "imports.tf"
}

func importBlocks(p *plan.Plan, objects []*plan.Object, comments ...string) []byte {
	var w hcl.Writer
	for _, comment := range comments {
		w.Line("# " + comment)
	}
	for _, o := range objects {
		to := resource.InModule(p.ImportModule, o.Instance(o.FullAddress()))
		w.Block("import", func() {
			name := tree.Field{Key: "id", Value: tree.String(o.Type.ImportID(o.ID))}
			if identity := o.ImportIdentity(); identity != nil {
				name = tree.Field{Key: "identity", Value: identity}
			}
			w.Attributes(tree.Map(tree.Field{Key: "to", Value: hcl.Expression(to)}, name))
		})
	}
	return w.Bytes()
}
