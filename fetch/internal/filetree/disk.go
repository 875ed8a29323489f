package filetree

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/vendorize/vendorize/fetch/internal/limit"
)

// Disk is the part of the local file system below Root, which is absolute and
// holds no links.
type Disk struct {
	Root   string
	Budget *limit.Budget
	// Output is a file that must not be read, since the run will overwrite it. It may be empty.
	Output string
}

var errIsOutput = errors.New("the file is also the output, which would overwrite it; write the output somewhere else")

// Resolve implements Tree.
func (d Disk) Resolve(name string) (string, Kind, error) {
	if Escapes(name) {
		return "", 0, ErrOutside
	}
	return d.Locate(d.path(name))
}

// Locate is Resolve for an absolute path in the operating system's spelling.
func (d Disk) Locate(absolute string) (string, Kind, error) {
	info, err := os.Stat(absolute)
	if err != nil {
		return "", 0, WithoutPath(err)
	}
	target, err := filepath.EvalSymlinks(absolute)
	if err != nil {
		return "", 0, WithoutPath(err)
	}
	relative, err := filepath.Rel(d.Root, target)
	resolved := filepath.ToSlash(relative)
	switch {
	case err != nil || Escapes(resolved):
		return "", 0, ErrOutside
	case info.IsDir():
		return resolved, Folder, nil
	case info.Mode().IsRegular():
		return resolved, File, nil
	}
	return resolved, Special, nil
}

// List implements Tree.
func (d Disk) List(folder string) ([]string, error) {
	entries, err := os.ReadDir(d.path(folder))
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, WithoutPath(err)
}

// Read implements Tree.
func (d Disk) Read(file string) ([]byte, error) {
	if d.path(file) == d.Output {
		return nil, errIsOutput
	}
	return ReadFile(d.path(file), d.Budget)
}

func (d Disk) path(name string) string {
	return filepath.Join(d.Root, filepath.FromSlash(name))
}

// ReadFile reads a local file or pipe within budget.
func ReadFile(name string, budget *limit.Budget) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, WithoutPath(err)
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, WithoutPath(err)
	}
	data, err := budget.ReadAll(file, info.Size())
	return data, WithoutPath(err)
}

// WithoutPath drops the path from a file system error, since messages name a
// file as the user spelt it.
func WithoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
