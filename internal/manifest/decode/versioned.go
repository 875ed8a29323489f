package decode

import (
	"fmt"
	"strconv"

	strict "sigs.k8s.io/json"

	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// Versioned reads a file that vendorize keeps for itself, and refuses one whose
// formatVersion is newer than this release knows.
func Versioned[T any](file string, data []byte, newest int, into *T) error {
	const advice = "restore it from version control"
	documents, err := new(Decoder).Documents(file, data)
	if err != nil {
		return fmt.Errorf("%w; %s", err, advice)
	}
	if len(documents) != 1 {
		return fmt.Errorf("%s: the file must hold one document; %s", file, advice)
	}
	switch version, _ := strconv.Atoi(tree.Text(documents[0].Root, "formatVersion")); {
	case version > newest:
		return fmt.Errorf("%s has format version %d, which is newer than this release can read (%d); upgrade vendorize", file, version, newest)
	case version < 1:
		return fmt.Errorf("%s has no formatVersion; %s", file, advice)
	}
	unknown, err := strict.UnmarshalStrict(tree.JSON(documents[0].Root), into)
	if err == nil && len(unknown) > 0 {
		err = unknown[0]
	}
	if err != nil {
		return fmt.Errorf("%s: %w; %s", file, err, advice)
	}
	return nil
}
