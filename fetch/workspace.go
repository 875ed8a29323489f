package fetch

import (
	"io"
	"os"
	"slices"
)

// workspace owns the temporary files and processes behind one source.
type workspace struct {
	cleanups []func() error
}

func (w *workspace) newFolder() (string, error) {
	folder, err := os.MkdirTemp("", "vendorize-")
	if err == nil {
		w.cleanups = append(w.cleanups, func() error { return os.RemoveAll(folder) })
	}
	return folder, err
}

func (w *workspace) own(resource io.Closer) {
	w.cleanups = append(w.cleanups, resource.Close)
}

// close reports nothing: the source has been read, or has a better error already.
func (w *workspace) close() {
	for _, cleanup := range slices.Backward(w.cleanups) {
		_ = cleanup()
	}
}
