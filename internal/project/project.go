// Package project regenerates the bundles of a vendorize.yaml from its lock.
package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/project/lock"
)

// Project is a vendorize.yaml with the lock beside it.
type Project struct {
	file    string
	bundles []config.Bundle
	lock    *lock.Lock
}

// Load reads and validates a project.
func Load(file string) (*Project, error) {
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist; write a Bundle there (`vendorize sync --help` has an example), or name the file with --file", file)
	} else if err != nil {
		return nil, err
	}
	p := &Project{file: file}
	if p.bundles, err = config.Parse(file, data); err != nil {
		return nil, err
	}
	if len(p.bundles) == 0 {
		return nil, fmt.Errorf("%s holds no Bundle", file)
	}
	var errs []error
	for i, b := range p.bundles {
		if err := p.validate(b, p.bundles[:i]); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", b.Place, err))
		}
	}
	if p.lock, err = lock.Read(p.dir()); err != nil {
		errs = append(errs, err)
	}
	return p, errors.Join(errs...)
}

func (p *Project) dir() string { return filepath.Dir(p.file) }

func (p *Project) validate(b config.Bundle, earlier []config.Bundle) error {
	switch {
	case b.Metadata.Name == "":
		return errors.New("the Bundle needs a metadata.name")
	case len(b.Spec.Sources) == 0:
		return errors.New("the Bundle needs spec.sources")
	case b.Spec.WritesStdout():
		return errors.New("the Bundle needs spec.output, a file or a folder")
	case p.location(b.Spec.Output) == p.location(filepath.Base(p.file)) || p.location(b.Spec.Output) == p.location(lock.FileName):
		return errors.New("spec.output would overwrite the configuration or its lock")
	case !isModule(b.Spec) && slices.ContainsFunc(b.Spec.Sources, func(source string) bool { return p.location(source) == p.location(b.Spec.Output) }):
		return errors.New("spec.output is one of spec.sources, so each sync would read what the last one wrote")
	}
	for _, other := range earlier {
		mine, theirs := p.location(b.Spec.Output), p.location(other.Spec.Output)
		if other.Metadata.Name == b.Metadata.Name {
			return fmt.Errorf("the name %s is taken by the Bundle at %s", b.Metadata.Name, other.Place)
		}
		if strings.HasPrefix(mine, theirs) || strings.HasPrefix(theirs, mine) {
			return fmt.Errorf("%s and %s (%s) cannot share an output, nor have one inside the other", b.Metadata.Name, other.Metadata.Name, other.Place)
		}
	}
	return b.Spec.CheckOutput()
}

// isModule reports whether the output is a folder that holds no manifests, and so cannot be read as a source.
func isModule(spec config.Spec) bool { return spec.WritesFolder() && spec.Target().Staged }

// location spells a path so that two for one place are equal, on any system, and a folder's is a prefix of its files'.
func (p *Project) location(path string) string {
	path = config.Resolve(p.dir(), path)
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return strings.ToLower(followLinks(path)) + string(filepath.Separator)
}

// followLinks resolves as much of a path as exists.
func followLinks(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(followLinks(parent), filepath.Base(path))
	}
	return path
}

func (p *Project) names() []string {
	var names []string
	for _, b := range p.bundles {
		names = append(names, b.Metadata.Name)
	}
	return names
}

// choose returns the named bundles, or all of them.
func (p *Project) choose(names []string) ([]config.Bundle, error) {
	for _, name := range names {
		if !slices.Contains(p.names(), name) {
			return nil, fmt.Errorf("%s has no bundle %q; it has %s", p.file, name, strings.Join(p.names(), ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(p.bundles), func(b config.Bundle) bool {
		return len(names) > 0 && !slices.Contains(names, b.Metadata.Name)
	}), nil
}
