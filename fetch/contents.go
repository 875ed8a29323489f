package fetch

import (
	"context"
	"errors"
	"path"

	"github.com/vendorize/vendorize/fetch/internal/address"
	"github.com/vendorize/vendorize/fetch/internal/filetree"
	"github.com/vendorize/vendorize/fetch/internal/kustomize"
)

var errNoManifests = errors.New("no .yaml, .yml or .json files found")

// read returns the files at start in index, and the snapshot that gives them again.
func (r *run) read(ctx context.Context, a address.Address, index *filetree.Index, start string) (Source, snapshot, error) {
	resolved, kind, err := index.Resolve(start)
	if err == nil && kind == filetree.File && kustomize.IsFileName(path.Base(start)) {
		resolved, kind, err = index.Resolve(path.Dir(start))
	}
	if err != nil {
		return Source{}, snapshot{}, err
	}
	if kind == filetree.Folder && kustomize.Present(index, resolved) {
		// The address decides, not start, so that a cached source has the same names.
		inside := insideOf(a, kustomize.IsFileName(path.Base(a.Subdir+a.RefAndPath)))
		index.Forget()
		source, err := r.readKustomization(ctx, kustomize.Source{Tree: index, Folder: resolved}, a.String(), inside)
		if err != nil {
			return Source{}, snapshot{}, err
		}
		return source, setSnapshot(resolved, index.Records()), nil
	}
	switch kind {
	case filetree.File:
		data, err := index.Read(resolved)
		return Source{Files: []File{{Name: a.String(), Data: data}}}, fileSnapshot(data), err
	case filetree.Folder:
		found, err := manifests(ctx, index, resolved, "")
		return Source{Files: files(found, true, a.Inside)}, folderSnapshot(found), err
	}
	return Source{}, snapshot{}, filetree.Unreadable(kind)
}

func manifests(ctx context.Context, t filetree.Tree, folder, ignore string) ([]filetree.Content, error) {
	found, err := filetree.Manifests(ctx, t, folder, ignore)
	if err == nil && len(found) == 0 {
		err = errNoManifests
	}
	return found, err
}

func files(found []filetree.Content, inFolder bool, name func(relative string) string) []File {
	named := make([]File, len(found))
	for i, content := range found {
		named[i] = File{Name: name(content.Name), Data: content.Data, InFolder: inFolder}
	}
	return named
}

// insideOf names the files in an address's folder, or those beside it if it names a file.
func insideOf(a address.Address, namesFile bool) func(relative string) string {
	if namesFile {
		return func(relative string) string { return a.Inside("../" + relative) }
	}
	return a.Inside
}
