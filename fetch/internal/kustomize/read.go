// Package kustomize builds kustomizations in process.
//
// krusty would fetch remote bases by itself, with no time-out and no way to
// cancel it. So every kustomization is scanned first, its remote references are
// fetched by the caller, and krusty sees them as local paths.
package kustomize

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/vendorize/vendorize/fetch/internal/address"
	"github.com/vendorize/vendorize/fetch/internal/filetree"
	"github.com/vendorize/vendorize/fetch/internal/limit"
)

const buildTimeout = 5 * time.Minute

// krustyMutex guards the OpenAPI schema, which kyaml keeps in globals.
var krustyMutex sync.Mutex

// Opener fetches a remote reference, and returns the name that it has in its tree.
type Opener func(context.Context, address.Address) (filetree.Tree, string, error)

// Source is a folder that holds a kustomization.
type Source struct {
	Tree filetree.Tree
	// Folder is a resolved name in Tree.
	Folder string
	// LocalRoot is where Tree lies on disk, or "" if it came from elsewhere.
	LocalRoot string
	Open      Opener
}

// Result has either Listed or Built.
type Result struct {
	// Listed holds the files of a kustomization that only lists files, named relative to it.
	Listed []filetree.Content
	Built  []byte
	// Remote names what was fetched through Source.Open, without credentials.
	Remote []string
}

// IsFileName reports whether a file with that base name is a kustomization.
func IsFileName(name string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), name)
}

// Present reports whether a resolved folder holds a kustomization.
func Present(t filetree.Tree, folder string) bool {
	names, _ := t.List(folder) // Whatever reads the folder next reports the error.
	return slices.ContainsFunc(names, IsFileName)
}

// Read builds the kustomization, unless it only lists files.
func Read(ctx context.Context, source Source) (Result, error) {
	files := newFileSystem(ctx, source.Tree)
	s := scanner{files: files, open: source.Open, scanned: map[visit]bool{}, uses: map[use][]use{}, secretFiles: map[string]bool{}}
	top := place{folder: path.Join(sourceRoot, source.Folder), root: sourceRoot, local: source.LocalRoot != ""}
	result, err := s.read(ctx, top)
	if err == nil {
		return result, nil
	}
	if s.abandoned != nil {
		return Result{}, s.abandoned
	}
	root := source.LocalRoot
	if root != "" {
		root = strings.TrimSuffix(filepath.ToSlash(root), "/") + "/"
	}
	message := strings.NewReplacer(sourceRoot+"/", root, sourceRoot, root+".").Replace(s.withoutSecrets(err.Error()))
	return Result{}, address.Redacted{Message: message, Cause: err}
}

func (s *scanner) read(ctx context.Context, top place) (Result, error) {
	file, k, err := s.load(top)
	if err != nil {
		return Result{}, err
	}
	if s.onlyListsFiles(top, k) {
		listed, err := s.readListed(ctx, top, file, k.Resources)
		return Result{Listed: listed}, err
	}
	if err := s.scan(ctx, top); err != nil {
		return Result{}, err
	}
	if err := s.checkFanOut(top.folder); err != nil {
		return Result{}, err
	}
	built, err := s.buildInTime(ctx, top.folder)
	if err == nil && len(built) == 0 {
		err = errEmpty
	}
	slices.Sort(s.remote)
	return Result{Built: built, Remote: slices.Compact(s.remote)}, err
}

var errEmpty = errors.New("the kustomization yields no objects")

func (s *scanner) buildInTime(ctx context.Context, folder string) ([]byte, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, buildTimeout, fmt.Errorf("timed out: the build took more than %s", buildTimeout))
	defer cancel()
	built, err := limit.Await(ctx, func() ([]byte, error) { return s.build(folder) })
	s.abandoned = context.Cause(ctx)
	return built, err
}

func (s *scanner) build(folder string) (built []byte, err error) {
	krustyMutex.Lock()
	defer krustyMutex.Unlock()
	if s.customSchema {
		// Otherwise one kustomization's schema would steer the next one's patches.
		openapi.ResetOpenAPI()
		defer openapi.ResetOpenAPI()
	}
	defer func() {
		// kyaml panics on some malformed objects.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("kustomize failed on this input: %v", cause)
		}
	}()
	objects, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(s.files, filepath.FromSlash(folder))
	if s.files.failure != nil {
		// krusty retries an unreadable file as a folder, and buries the first error.
		return nil, s.files.failure
	}
	if err != nil {
		return nil, fmt.Errorf("kustomize: %w", err)
	}
	return objects.AsYaml()
}
