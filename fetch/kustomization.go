package fetch

import (
	"context"
	"errors"

	"github.com/vendorize/vendorize/fetch/internal/address"
	"github.com/vendorize/vendorize/fetch/internal/filetree"
	"github.com/vendorize/vendorize/fetch/internal/kustomize"
)

// readKustomization names a build's output whole, and a listed file by inside.
func (r *run) readKustomization(ctx context.Context, folder kustomize.Source, whole string, inside func(string) string) (Source, error) {
	var work workspace
	defer work.close()
	folder.Open = func(ctx context.Context, a address.Address) (filetree.Tree, string, error) {
		if r.Offline {
			return nil, "", errors.New("a remote base or file is not pinned, and cannot be read offline")
		}
		o, err := r.open(ctx, &work, a, Pin{})
		if err != nil {
			return nil, "", redact(a, err)
		}
		return o.index, o.start, nil
	}
	result, err := kustomize.Read(ctx, folder)
	switch {
	case err != nil:
		return Source{}, err
	case result.Listed != nil:
		listed := files(result.Listed, false, inside)
		for i := range listed {
			listed[i].Listed = true
		}
		return Source{Files: listed}, nil
	}
	return Source{Files: []File{{Name: whole, Data: result.Built}}, Unpinned: result.Remote}, nil
}
