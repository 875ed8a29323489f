package terraform

import (
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/project/outdir"
	"github.com/vendorize/vendorize/internal/support/parallel"
)

// Flat returns the resources, which are in apply order, as one file.
func (o Options) Flat(resources []*Resource) []byte {
	waitIfUsed(resources)
	out := o.blocks(o.dependencies(resources, nil), resources...)
	for _, file := range append(variablesFor("", resources), o.supportFiles(resources, false)...) {
		out = append(append(out, '\n'), file.Data...)
	}
	return out
}

// Split returns the resources, which are in apply order, as a file for each.
func (o Options) Split(resources []*Resource) []outdir.File {
	waitIfUsed(resources)
	return append(o.resourceFiles("", resources, nil), o.supportFiles(resources, false)...)
}

// waitIfUsed makes the CRDs wait only if custom resources follow them.
func waitIfUsed(resources []*Resource) {
	if slices.ContainsFunc(resources, func(r *Resource) bool { return r.Stage == object.StageCustom }) {
		waitForCRDs(resources)
	}
}

func waitForCRDs(resources []*Resource) {
	for _, r := range resources {
		if r.Stage == object.StageCRDs && r.Wait == nil {
			r.Wait = &config.Wait{Conditions: []config.Condition{{Type: "Established", Status: "True"}}}
		}
	}
}

func (o Options) resourceFiles(folder string, resources []*Resource, first []string) []outdir.File {
	dependsOn := o.dependencies(resources, first)
	files := parallel.Map(resources, func(r *Resource) outdir.File {
		return outdir.File{Path: folder + outdir.FileName(r.Name, ".tf"), Data: o.blocks(dependsOn, r)}
	})
	return append(files, variablesFor(folder, resources)...)
}

// supportFiles returns the moved and import blocks. With staged, CRDs and Namespaces are in module.crds.
func (o Options) supportFiles(resources []*Resource, staged bool) []outdir.File {
	var files []outdir.File
	if moved := o.movedBlocks(resources, staged); len(moved) > 0 {
		files = append(files, outdir.File{Path: "moved.tf", Data: moved})
	}
	if o.Import {
		files = append(files, outdir.File{Path: o.importsFile(), Data: o.importBlocks(resources, staged)})
	}
	return files
}
