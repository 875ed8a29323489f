package output

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/vendorize/vendorize/internal/pipeline/format"
)

// single is output to one file, or with no path to standard output.
type single struct {
	format.File
	// hasHeredoc marks a file whose meaning depends on its line ends.
	hasHeredoc bool
}

// changes returns the files that do not hold what they should.
func (s single) changes() []format.File {
	files := []format.File{s.File}
	if info, err := os.Stat(s.Path); s.hasHeredoc && (err != nil || info.Mode().IsRegular()) {
		folder, name := filepath.Split(s.Path)
		files = append(files, format.File{Path: folder + attributesFile, Data: withAttributes(folder, []string{filePattern(name)})})
	}
	return slices.DeleteFunc(files, func(file format.File) bool {
		return holds(file.Path, file.Data) || !s.hasHeredoc && holds(file.Path, bytes.ReplaceAll(file.Data, []byte("\n"), []byte("\r\n")))
	})
}

func (s single) Stale() (changes []Change) {
	for _, file := range s.changes() {
		changes = append(changes, changeOf(file.Path, Changed, signedDigest))
	}
	return changes
}

func (s single) Write(stdout io.Writer) error {
	if s.Path == "" {
		_, err := stdout.Write(s.Data)
		return err
	}
	for _, file := range slices.Backward(s.changes()) { // the output last, so that a failure leaves it as it was
		if err := WriteFile(file.Path, file.Data); err != nil {
			return err
		}
	}
	return nil
}
