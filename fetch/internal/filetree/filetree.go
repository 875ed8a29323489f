// Package filetree gives local folders, archives, repositories and cache entries
// one read-only shape.
package filetree

import (
	"errors"
	"path"
	"strings"
)

// Kind is what a name leads to once links are followed.
type Kind int

// The kinds of entry. Special covers devices, sockets and pipes.
const (
	File Kind = iota
	Folder
	Special
	Submodule
)

// ErrOutside reports a path or a link that leads out of its tree.
var ErrOutside = errors.New("leads outside its repository or archive")

// Tree is a set of files. Names are slash-separated and relative to its root, ".".
type Tree interface {
	// Resolve follows the links in name, and never out of the tree.
	Resolve(name string) (resolved string, kind Kind, err error)
	// List returns the sorted names in a resolved folder.
	List(folder string) ([]string, error)
	// Read returns the content of a resolved file.
	Read(file string) ([]byte, error)
}

// Content is a file that has been read.
type Content struct {
	Name string
	Data []byte
}

// IsManifest reports whether name has the extension of a YAML or JSON file.
func IsManifest(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".yaml", ".yml", ".json":
		return true
	}
	return false
}

// Within reports whether name is folder or lies below it.
func Within(name, folder string) bool {
	return folder == "." || name == folder || strings.HasPrefix(name, folder+"/")
}

// Escapes reports whether name is absolute or climbs above where it starts.
func Escapes(name string) bool {
	return path.IsAbs(name) || Within(path.Clean(name), "..")
}
