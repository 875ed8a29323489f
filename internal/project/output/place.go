package output

import (
	"os"
	"path/filepath"

	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/project/turn"
)

// Folders returns the folder that a run must have to itself to write a spec's
// output. Standard output, a device and a pipe have none.
func Folders(spec config.Spec, dir string) []string {
	path := config.Resolve(dir, spec.Output)
	switch info, err := os.Stat(path); {
	case spec.WritesStdout() || err == nil && !info.IsDir() && !info.Mode().IsRegular():
		return nil
	case spec.WritesFolder():
		return []string{path}
	}
	return []string{filepath.Dir(turn.RealPath(path))}
}
