package output

import (
	"bytes"
	"path"
	"path/filepath"

	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/terraform/hcl"
)

// Defaults reads back the default of each variable that the output declares.
func (d *Destination) Defaults() map[string]*tree.Node {
	files := []string{d.path}
	for _, name := range d.stored.Files {
		if path.Dir(name) == "." && path.Ext(name) == ".tf" {
			files = append(files, filepath.Join(d.path, name))
		}
	}
	defaults := map[string]*tree.Node{}
	for _, file := range files {
		data := readRegular(file)
		if !bytes.Contains(data, []byte(`variable "`)) {
			continue
		}
		blocks, _ := hcl.Read(file, data) // a broken file declares nothing
		for _, block := range blocks {
			if value := tree.Get(block.Arguments, "default"); block.Type == "variable" && len(block.Labels) == 1 && value != nil {
				defaults[block.Labels[0]] = value
			}
		}
	}
	return defaults
}
