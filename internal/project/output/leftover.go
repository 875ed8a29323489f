package output

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/vendorize/vendorize/internal/pipeline/format"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

// Remains reports whether anything that vendorize wrote is still at an output's path, outside the places that are in use.
func Remains(path string, inUse func(path string) bool) bool {
	info, err := os.Stat(path)
	if err != nil || inUse(path) {
		return false
	}
	if _, err := os.Stat(filepath.Join(path, recordFile)); err == nil || !info.IsDir() {
		return err == nil || info.Mode().IsRegular()
	}
	return len(generatedFiles(path, 1, inUse)) > 0
}

// Strays returns the generated files in a folder that has lost its record, which a write would leave unclaimed.
// known says that the folder was written before. So does a file that is already as it should be.
func Strays(pending Pending, known bool) []string {
	u, isFolder := pending.(*update)
	if !isFolder || u.stored.Format != "" || !known && len(u.changed) == len(u.next.Files) {
		return nil
	}
	claimed := map[string]bool{}
	for _, name := range u.next.Files {
		claimed[u.path(name)] = true
	}
	return generatedFiles(u.folder, 1, func(path string) bool {
		_, err := os.Stat(filepath.Join(path, recordFile)) // such a folder is another output
		return claimed[path] || err == nil
	})
}

func generatedFiles(folder string, depth int, skip func(path string) bool) []string {
	var found []string
	entries, _ := os.ReadDir(folder) // what cannot be listed cannot be applied either
	for _, entry := range entries {
		switch path := filepath.Join(folder, entry.Name()); {
		case strings.HasPrefix(entry.Name(), ".") || skip(path):
		case entry.IsDir() && depth > 0:
			found = append(found, generatedFiles(path, depth-1, skip)...)
		case entry.Type().IsRegular() && looksGenerated(path):
			found = append(found, path)
		}
	}
	return found
}

// looksGenerated goes by a file's name, which for vendorize's own follows from the one object in it.
func looksGenerated(path string) bool {
	name, extension := filepath.Base(path), filepath.Ext(path)
	if !strings.Contains(name, "_") || extension != ".tf" && extension != ".yaml" && extension != ".json" {
		return false
	}
	data, _ := os.ReadFile(path)
	contents, _ := format.ForFile(path).Read(format.File{Path: path, Data: data})
	objects := contents.Objects
	if len(objects) != 1 {
		return false
	}
	if o := objects[0]; o.Name != "" {
		return name == resource.FileName(o.Name, extension)
	}
	return strings.HasPrefix(name, strings.ToLower(objects[0].ID.Kind)+"_")
}

// IsGone reports whether nothing that vendorize wrote is at the destination.
func (d *Destination) IsGone() bool {
	if !d.isFolder {
		return len(d.stored.Objects) == 0 && (!exists(d.path) || holds(d.path, nil))
	}
	return !Remains(d.path, func(string) bool { return false })
}
