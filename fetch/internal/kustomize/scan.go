package kustomize

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/vendorize/vendorize/fetch/internal/address"
	"github.com/vendorize/vendorize/fetch/internal/filetree"
)

// scanner follows a kustomization's references, so that krusty meets none
// that is remote or that leads out of its tree.
type scanner struct {
	files        *fileSystem
	open         Opener
	scanned      map[visit]bool
	remote       []string
	customSchema bool
}

// place is a kustomization's folder in the fileSystem, and how the scan got there.
type place struct {
	folder string
	// root is where the folder's tree is mounted.
	root  string
	local bool
	// remoteDepth counts the remote bases that led here.
	remoteDepth int
	// pluginUser is the folder whose kustomization takes this one's objects as plugin settings, or "".
	pluginUser string
}

type visit struct{ folder, pluginUser string }

// load returns the kustomization at a place, and its file's resolved path.
func (s *scanner) load(at place) (string, *types.Kustomization, error) {
	var found []string
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		file, _, err := s.resolve(at, name)
		if err == nil {
			found = append(found, file)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return "", nil, fmt.Errorf("%s: %w", path.Join(at.folder, name), err)
		}
	}
	if len(found) != 1 {
		return "", nil, fmt.Errorf("%s must hold one kustomization file, and holds %d", at.folder, len(found))
	}
	data, err := s.files.ReadFile(found[0])
	if err != nil {
		return "", nil, err
	}
	k := new(types.Kustomization)
	if err := k.Unmarshal(data); err != nil {
		return "", nil, fmt.Errorf("%s: %w", found[0], err)
	}
	k.FixKustomization()
	return found[0], k, nil
}

func (s *scanner) resolve(at place, reference string) (string, filetree.Kind, error) {
	name := path.Join(at.folder, filepath.ToSlash(reference))
	if path.IsAbs(reference) || filepath.IsAbs(reference) {
		return "", 0, errors.New("a kustomization's paths must be relative")
	}
	if !filetree.Within(name, at.root) {
		return "", 0, filetree.ErrOutside
	}
	return s.files.resolve(name)
}

func (s *scanner) scan(ctx context.Context, at place) error {
	if s.scanned[visit{at.folder, at.pluginUser}] {
		return nil // krusty reports a cycle.
	}
	s.scanned[visit{at.folder, at.pluginUser}] = true
	file, k, err := s.load(at)
	if err != nil {
		return err
	}
	s.customSchema = s.customSchema || len(k.OpenAPI) > 0
	if at.pluginUser != "" && editsAnyField(k) {
		return fmt.Errorf("%s: a kustomization that supplies generators or transformers may not patch them", file)
	}
	changed := false
	mapReferences(k, func(reference string, as role) string {
		if reference == "" || err != nil {
			return reference
		}
		var local string
		if local, err = s.follow(ctx, at, reference, as); err != nil {
			firstLine, _, _ := strings.Cut(reference, "\n")
			err = fmt.Errorf("%s: %s: %w", file, address.Hide(firstLine), err)
		}
		changed = changed || local != reference
		return local
	})
	if err == nil && changed {
		s.files.served[file], err = json.Marshal(k)
	}
	return err
}

// follow checks one reference, and returns what krusty should see in its place.
func (s *scanner) follow(ctx context.Context, at place, reference string, as role) (string, error) {
	target, kind, err := s.resolve(at, reference)
	inside := at
	switch remote := isWebURL(reference) || as.mayBeFolder() && looksRemote(reference); {
	case remote && err == nil && kind == filetree.File:
		reference = "./" + reference // Or krusty would try to clone it if it did not parse.
	case remote:
		if reference, inside, err = s.mountRemote(ctx, at, reference, as); err != nil {
			return "", err
		}
		target, kind, err = s.resolve(at, reference)
	case err != nil && (as == pluginRole || as == patchRole) && strings.ContainsAny(reference, ":\n["):
		return reference, s.checkInline(at, reference, as)
	}
	if err != nil {
		return "", err
	}
	s.files.parsed[target] = s.files.parsed[target] || as != dataRole
	if as == pluginRole {
		inside.pluginUser = at.folder
	}
	switch {
	case kind == filetree.Folder && as.mayBeFolder():
		inside.folder = target
		err = s.scan(ctx, inside)
	case kind == filetree.Folder:
		err = errNotFile
	case as == dataRole:
		s.files.verbatim[target] = true
	case inside.pluginUser != "" && as.mayBeFolder():
		var settings []byte
		if settings, err = s.files.ReadFile(target); err == nil {
			err = s.checkPluginSettings(inside.pluginUser, settings)
		}
	}
	return reference, err
}

func (s *scanner) checkInline(at place, text string, as role) error {
	if err := checkAliases([]byte(text)); err != nil || as != pluginRole {
		return err
	}
	return s.checkPluginSettings(at.folder, []byte(text))
}
