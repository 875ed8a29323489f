package output

import (
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/vendorize/vendorize/internal/pipeline/format"
	"github.com/vendorize/vendorize/internal/terraform/memory"
)

// Memory returns what the destination held when it was opened.
func (d *Destination) Memory() memory.Memory {
	remembered := d.stored.Memory
	remembered.Lasts = d.path != ""
	return remembered
}

// read returns the objects in a file. One that is missing or broken is overwritten, and tells nothing.
func (d *Destination) read(path string) []memory.Object {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, _ := os.ReadFile(path)
	objects, _ := d.format.Read(format.File{Path: path, Data: data})
	return objects
}

// RecallFile reads a single file back, which Open does only for Terraform's formats.
// Its addresses follow from its objects alone, so they are not remembered.
func (d *Destination) RecallFile() {
	if d.isFolder || d.stored.Objects != nil {
		return
	}
	d.stored.Objects = map[string]memory.Object{}
	for _, o := range d.read(d.path) {
		if o.Name = ""; o.ID.Name != "" {
			d.stored.Objects[o.ID.Key()] = o
		}
	}
}

// recallFolder lets each object be read back from its file when it is needed, since most never are.
func (d *Destination) recallFolder() {
	files := map[string]string{}
	for _, file := range d.stored.Files {
		files[strings.TrimSuffix(path.Base(file), path.Ext(file))] = file
	}
	for key, o := range d.stored.Objects {
		file := filepath.Join(d.path, filepath.FromSlash(files[format.FileName(o.Name, "")]))
		o.Read = sync.OnceValue(func() memory.Written {
			for _, found := range d.read(file) {
				if found.ID.Key() == key {
					return found.Written()
				}
			}
			return memory.Written{}
		})
		d.stored.Objects[key] = o
	}
}
