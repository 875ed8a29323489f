package output

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
)

// Change is what a run would do to one file.
type Change struct {
	Path   string
	Action Action
	// Edited is empty for a file that is not there, and for one that keeps the books.
	Edited Edited
}

// Action is what happens to a file. Its values, like those of Edited, are in JSON reports.
type Action string

// The actions.
const (
	Added   Action = "added"
	Changed Action = "changed"
	Removed Action = "removed"
)

// Edited says whether a file is still as vendorize wrote it.
type Edited string

// The answers.
const (
	ByHand    Edited = "yes"
	NotEdited Edited = "no"
	LineEnds  Edited = "line-ends"
	Unknown   Edited = "unknown"
)

// changeOf looks at a file that is to be written or removed. recorded returns the part of it that has a digest, and that digest.
func changeOf(path string, action Action, recorded func(data []byte) ([]byte, string)) Change {
	if _, err := os.Lstat(path); err != nil && action == Changed {
		return Change{Path: path, Action: Added}
	} else if name := filepath.Base(path); err != nil || name == recordFile || name == attributesFile {
		return Change{Path: path, Action: action}
	}
	switch data, digest := recorded(readRegular(path)); digest {
	case "":
		return Change{path, action, Unknown}
	case digestOf(data):
		return Change{path, action, NotEdited}
	case digestOf(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))):
		return Change{path, action, LineEnds}
	}
	return Change{path, action, ByHand}
}

func digestOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}
