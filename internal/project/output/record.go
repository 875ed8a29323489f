package output

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/format"
	"github.com/vendorize/vendorize/internal/terraform/memory"
	"github.com/vendorize/vendorize/internal/terraform/resource"
)

const (
	// recordFile is the record's name within the folder.
	recordFile    = ".vendorize.json"
	formatVersion = 2
)

// record is what a folder keeps for the next run.
type record struct {
	FormatVersion int    `json:"formatVersion"`
	GeneratedBy   string `json:"generatedBy,omitempty"`
	Format        string `json:"format"`
	// ResourceType is every object's in format 1. Later, each object has its own.
	ResourceType string `json:"resourceType,omitempty"`
	// Files are what vendorize wrote, and so may overwrite or remove.
	Files []string `json:"files"`
	// Digests tell, by name, whether a file has been edited since.
	Digests map[string]string `json:"digests,omitempty"`
	memory.Memory
}

// readRecord returns a folder's record, which is empty if there is none.
func readRecord(folder string) (record, error) {
	file := filepath.Join(folder, recordFile)
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return record{}, nil
	} else if err != nil {
		return record{}, err
	}
	var r record
	if err := decode.Versioned(file, data, formatVersion, &r); err != nil {
		return record{}, err
	}
	for _, name := range r.Files {
		if !filepath.IsLocal(name) || !slices.Contains([]string{".tf", ".yaml", ".json", ".md", attributesFile}, path.Ext(name)) {
			return record{}, fmt.Errorf("%s lists %q, which vendorize cannot have written; restore the file from version control", file, name)
		}
	}
	for key, o := range r.Objects {
		o.ResourceType = cmp.Or(o.ResourceType, r.ResourceType)
		r.Objects[key] = o
		if slices.ContainsFunc(slices.Concat(o.FormerNames, []string{o.Name}), func(name string) bool { return !tree.IsIdentifier(name) }) {
			return record{}, fmt.Errorf("%s has an invalid address for %s; restore the file from version control", file, o.ID)
		}
	}
	for _, forgotten := range r.Forgotten {
		for _, address := range forgotten.Addresses {
			if slices.ContainsFunc(strings.Split(address, "."), func(name string) bool { return !tree.IsIdentifier(name) }) {
				return record{}, fmt.Errorf("%s has an invalid address for %s; restore the file from version control", file, forgotten.ID)
			}
		}
	}
	for address := range r.Generated {
		if !resource.IsGenerated(address) {
			return record{}, fmt.Errorf("%s has the invalid address %q; restore the file from version control", file, address)
		}
	}
	r.Unprepared = r.FormatVersion == 1
	return r, nil
}

func (s record) file() format.File {
	s.FormatVersion, s.GeneratedBy = formatVersion, "vendorize"
	s.Files = slices.Compact(slices.Sorted(slices.Values(s.Files)))
	data, _ := json.MarshalIndent(s, "", "  ") // strings and maps of them always encode
	return format.File{Path: recordFile, Data: append(data, '\n')}
}
