// Package format holds the output formats, each of which writes a plan as files.
package format

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/pipeline/plan"
	"github.com/vendorize/vendorize/internal/terraform/facts"
)

// Format is an output format. It is a [FileWriter], a [FolderWriter] or both.
type Format interface {
	Name() string
	// Extensions are those of the file names that imply it.
	Extensions() []string
	// Target says what it can carry.
	Target() facts.Target
	// Read returns the objects in a file that it wrote.
	Read(file File) (Contents, error)
}

// FileWriter is a format that can write one file.
type FileWriter interface{ File(*plan.Plan) []byte }

// FolderWriter is a format that can write a file for each object.
type FolderWriter interface{ Folder(*plan.Plan) []File }

// formats lists every format, the default first.
var formats = []Format{
	yamlFormat{},
	jsonFormat{},
	hclFormat{},
	moduleFormat{},
	mapFormat{},
}

// Names returns the name of every format, the default first.
func Names() []string {
	var names []string
	for _, f := range formats {
		names = append(names, f.Name())
	}
	return names
}

// Named returns the format of a name, or nil.
func Named(name string) Format {
	if i := slices.Index(Names(), name); i >= 0 {
		return formats[i]
	}
	return nil
}

// ForFile returns the format that a file's name implies, or else the default.
func ForFile(path string) Format {
	extension := strings.ToLower(filepath.Ext(path))
	return formats[max(0, slices.IndexFunc(formats, func(f Format) bool { return slices.Contains(f.Extensions(), extension) }))]
}
