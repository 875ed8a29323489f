package kustomize

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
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
	// uses has what each kustomization refers to, once for each reference.
	uses map[use][]use
	// secretFiles are those that a secretGenerator reads.
	secretFiles map[string]bool
	// inline has the patches and plugin settings that stand in a kustomization itself.
	inline []string
	// abandoned says why a build was given up. It may still be using the files.
	abandoned error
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
	if k.FixKustomization(); len(k.HelmCharts) > 0 {
		return "", nil, fmt.Errorf("%s: vendorize does not build helmCharts within a kustomization; list the chart %s under sources instead, and give it its values with helm.values or --values", found[0], k.HelmCharts[0].Name)
	}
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
	user := use{at.folder, true}
	s.uses[user] = []use{{name: file}}
	s.noteSecretFiles(at, k)
	changed := false
	mapReferences(k, func(reference string, as role) string {
		if reference == "" || err != nil {
			return reference
		}
		var local string
		if local, err = s.follow(ctx, at, reference, as); err != nil {
			err = fmt.Errorf("%s: %s: %w", file, describe(reference), err)
		} else if target, kind, missing := s.resolve(at, local); missing == nil && reference != k.OpenAPI["path"] {
			s.uses[user] = append(s.uses[user], use{target, kind == filetree.Folder})
		}
		changed = changed || local != reference
		return local
	})
	if err == nil && changed {
		s.files.served[file], err = json.Marshal(k)
	}
	return err
}

// describe names a reference without quoting inline YAML, which may hold secrets.
func describe(reference string) string {
	if strings.ContainsAny(reference, "\n{") || strings.Contains(reference, ": ") {
		return "inline YAML"
	}
	return address.Hide(reference)
}

func (s *scanner) noteSecretFiles(at place, k *types.Kustomization) {
	for _, generator := range k.SecretGenerator {
		for _, source := range slices.Concat(generator.EnvSources, generator.FileSources) {
			_, reference := cutFileSource(source)
			if file, _, err := s.resolve(at, reference); err == nil {
				s.secretFiles[file] = true
			}
		}
	}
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
	s.inline = append(s.inline, text)
	if err := checkAliases([]byte(text)); err != nil || as != pluginRole {
		return err
	}
	return s.checkPluginSettings(at.folder, []byte(text))
}
