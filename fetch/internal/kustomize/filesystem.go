package kustomize

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/vendorize/vendorize/fetch/internal/filetree"
)

// sourceRoot is where the source's tree appears in a fileSystem.
const sourceRoot = "/.source"

// fileSystem is all that krusty can see: trees mounted at made-up paths.
type fileSystem struct {
	// The embedded one is empty, and answers the calls that a build does not make.
	filesys.FileSystem

	// krusty passes no context, and must stop reading once the caller has gone.
	ctx    context.Context
	mounts map[string]filetree.Tree
	// verbatim marks a generator's data, which must keep every byte.
	verbatim map[string]bool
	// parsed marks what krusty reads as YAML.
	parsed map[string]bool
	// served has what ReadFile gave or is to give, by resolved path.
	served  map[string][]byte
	failure error
}

func newFileSystem(ctx context.Context, source filetree.Tree) *fileSystem {
	return &fileSystem{
		FileSystem: filesys.MakeFsInMemory(),
		ctx:        ctx,
		mounts:     map[string]filetree.Tree{sourceRoot: source},
		verbatim:   map[string]bool{},
		parsed:     map[string]bool{},
		served:     map[string][]byte{},
	}
}

// mountOf returns the innermost tree that holds name, where it is mounted, and name within it.
func (f *fileSystem) mountOf(name string) (t filetree.Tree, root, inner string, err error) {
	if f.ctx.Err() != nil {
		return nil, "", "", context.Cause(f.ctx)
	}
	name = path.Clean(filepath.ToSlash(name))
	for root = name; root != "/" && root != "."; root = path.Dir(root) {
		if t, ok := f.mounts[root]; ok {
			return t, root, path.Join(".", strings.TrimPrefix(name, root)), nil
		}
	}
	return nil, "", "", filetree.ErrOutside
}

func (f *fileSystem) resolve(name string) (string, filetree.Kind, error) {
	t, root, inner, err := f.mountOf(name)
	if err != nil {
		return "", 0, err
	}
	resolved, kind, err := t.Resolve(inner)
	if err == nil && kind != filetree.File && kind != filetree.Folder {
		err = filetree.Unreadable(kind)
	}
	return path.Join(root, resolved), kind, err
}

func (f *fileSystem) readRaw(name string) ([]byte, error) {
	t, _, inner, err := f.mountOf(name)
	if err != nil {
		return nil, err
	}
	resolved, kind, err := t.Resolve(inner)
	if err != nil {
		return nil, err
	}
	if kind != filetree.File {
		return nil, errNotFile
	}
	return t.Read(resolved)
}

var errNotFile = errors.New("not a file")

// ReadFile is given resolved paths.
func (f *fileSystem) ReadFile(name string) ([]byte, error) {
	name = filepath.ToSlash(name)
	if data, ok := f.served[name]; ok {
		return data, nil
	}
	data, err := f.readRaw(name)
	if raw := data; err == nil && (f.parsed[name] || !f.verbatim[name]) {
		if data, err = prepareYAML(raw); err == nil && f.verbatim[name] && !bytes.Equal(raw, data) {
			err = errors.New("used both as YAML and as a generator's data, so it must be plain UTF-8 with LF line ends")
		}
	}
	if err != nil {
		f.failure = fmt.Errorf("%s: %w", name, err)
		return nil, f.failure
	}
	f.served[name] = data
	return data, nil
}

func (f *fileSystem) CleanedAbs(name string) (filesys.ConfirmedDir, string, error) {
	resolved, kind, err := f.resolve(name)
	switch {
	case err != nil:
		return "", "", fmt.Errorf("%s: %w", filepath.ToSlash(name), err)
	case kind == filetree.Folder:
		return filesys.ConfirmedDir(filepath.FromSlash(resolved)), "", nil
	}
	return filesys.ConfirmedDir(filepath.FromSlash(path.Dir(resolved))), path.Base(resolved), nil
}
