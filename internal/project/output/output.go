// Package output stores what a format writes, whole or not at all, and recalls
// what the run before stored in the same place.
package output

import (
	"fmt"
	"io"
	"slices"

	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/pipeline/format"
	"github.com/vendorize/vendorize/internal/pipeline/plan"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// Destination is where a spec's output goes: standard output, a file or a folder.
type Destination struct {
	// path is empty for standard output.
	path     string
	format   format.Format
	isFolder bool
	stored   record
}

// Open finds a valid spec's destination, given the spec's folder, and refuses one that holds another kind of output.
func Open(spec config.Spec, dir string) (*Destination, error) {
	d := &Destination{format: spec.OutputFormat(), isFolder: spec.WritesFolder()}
	if spec.WritesStdout() {
		return d, nil
	}
	if d.path = config.Resolve(dir, spec.Output); !d.isFolder {
		if spec.Target().Terraform {
			d.RecallFile()
		}
		return d, checkUnclaimed(d.path)
	}
	var err error
	if d.stored, err = readRecord(d.path); err == nil && d.stored.Format != "" && d.stored.Format != d.format.Name() {
		err = fmt.Errorf("%s holds output in the format %s, not %s; over it, %s", d.path, d.stored.Format, d.format.Name(), newFolderAdvice)
	}
	d.recallFolder()
	return d, err
}

const newFolderAdvice = "Terraform or a GitOps tool could destroy every object; write to a new folder, and move the state there"

// Pending is output that is not written yet.
type Pending interface {
	// Stale returns the files that Write would change.
	Stale() []string
	Write(stdout io.Writer) error
}

// Prepare renders a plan, and refuses one that would harm what the destination holds.
func (d *Destination) Prepare(p *plan.Plan) (Pending, error) {
	if !d.isFolder {
		return pendingFile{d.path, d.format.(format.FileWriter).File(p)}, nil
	}
	for _, before := range d.stored.Objects {
		if types := p.Types(); before.ResourceType != "" && !slices.Contains(types, resource.TypeNamed(before.ResourceType)) {
			return nil, fmt.Errorf("%s holds the resource type %s, not %s; over it, %s", d.path, before.ResourceType, types[0].Name(), newFolderAdvice)
		}
	}
	return compare(d.path, d.stored, record{Format: d.format.Name(), Memory: p.Memory}, d.format.(format.FolderWriter).Folder(p))
}

type pendingFile format.File

func (f pendingFile) Stale() []string {
	if holds(f.Path, f.Data) {
		return nil
	}
	return []string{f.Path}
}

func (f pendingFile) Write(stdout io.Writer) error {
	if f.Path == "" {
		_, err := stdout.Write(f.Data)
		return err
	}
	return WriteFile(f.Path, f.Data)
}
