// Package outdir writes output whole or not at all, and keeps the record that
// lets a later run regenerate a folder.
package outdir

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

const (
	// StateFile is the record's name within the folder.
	StateFile     = ".vendorize.json"
	formatVersion = 1
)

// State is all that is remembered between two runs into one folder.
type State struct {
	FormatVersion int    `json:"formatVersion"`
	Format        string `json:"format"`
	ResourceType  string `json:"resourceType,omitempty"`
	// Files are what vendorize wrote, and so may overwrite or remove.
	Files []string `json:"files"`
	// Objects are keyed by object.ID.Key.
	Objects map[string]Object `json:"objects"`
	// Declared holds the declared keys, by CRD and version.
	Declared map[string][]string `json:"declared,omitempty"`
}

// Object is an object that is in the output.
type Object struct {
	ID object.ID `json:"object"`
	// Name is its Terraform resource name, which also names its file.
	Name        string   `json:"address"`
	FormerNames []string `json:"formerAddresses,omitempty"`
}

// ReadState returns a folder's record, which is empty if there is none.
func ReadState(folder string) (State, error) {
	file := filepath.Join(folder, StateFile)
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return State{}, nil
	} else if err != nil {
		return State{}, err
	}
	var state State
	if err := decode.Versioned(file, data, formatVersion, &state); err != nil {
		return State{}, err
	}
	for _, name := range state.Files {
		if !filepath.IsLocal(name) || !slices.Contains([]string{".tf", ".yaml", ".json", ".md"}, path.Ext(name)) {
			return State{}, fmt.Errorf("%s lists %q, which vendorize cannot have written; restore the file from version control", file, name)
		}
	}
	for _, o := range state.Objects {
		if slices.ContainsFunc(slices.Concat(o.FormerNames, []string{o.Name}), func(name string) bool { return !tree.IsIdentifier(name) }) {
			return State{}, fmt.Errorf("%s has an invalid address for %s; restore the file from version control", file, o.ID)
		}
	}
	return state, nil
}

// CheckUnclaimed returns an error if a file is part of an output folder, whose files lie at most one level down.
func CheckUnclaimed(file string) error {
	for _, folder := range []string{filepath.Dir(file), filepath.Dir(filepath.Dir(file))} {
		state, _ := ReadState(folder) // a record that cannot be read is an error for its own folder only
		if name, err := filepath.Rel(folder, file); err == nil && slices.Contains(state.Files, filepath.ToSlash(name)) {
			return fmt.Errorf("%s is part of the output in %s; regenerate that folder, or choose another file", file, folder)
		}
	}
	return nil
}

func (s State) file() File {
	s.FormatVersion = formatVersion
	s.Files = slices.Compact(slices.Sorted(slices.Values(s.Files)))
	data, _ := json.MarshalIndent(s, "", "  ") // strings and maps of them always encode
	return File{StateFile, append(data, '\n')}
}
