package revision

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Copy is a temporary folder with some of a commit's files. It takes only
// those that are asked for, since the rest of a repository may be huge.
type Copy struct {
	// Converted is set once a file has got the carriage returns that the checkout gives it.
	Converted bool
	// top is the working tree's folder, and root stands for it.
	top, folder string
	root        *os.Root
	commit      string
	// entries is keyed by the path from the top, and children by that of a folder.
	entries  map[string]*entry
	children map[string][]string
	// searched holds the paths that have been asked for, which ends a circle of references.
	searched map[string]bool
}

// entry is a file, a link or a submodule.
type entry struct {
	mode, hash string
	repository repository
	copied     bool
	// target is where a link leads, once it is copied.
	target string
}

const (
	modeLink      = "120000"
	modeSubmodule = "160000"
	mostLinks     = 40
)

// NewCopy returns an empty copy of the commit, which the caller must close.
func (b Base) NewCopy(ctx context.Context) (*Copy, error) {
	top, err := filepath.EvalSymlinks(string(b.repository))
	if err != nil {
		return nil, err
	}
	c := &Copy{top: top, commit: b.Commit, entries: map[string]*entry{}, children: map[string][]string{}, searched: map[string]bool{}}
	if c.folder, err = os.MkdirTemp("", "vendorize-"); err != nil {
		return nil, err
	}
	if c.root, err = os.OpenRoot(c.folder); err == nil {
		err = c.list(ctx, ".", b.Commit)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Close removes the copy. A leftover in the temporary folder does no harm.
func (c *Copy) Close() {
	if c.root != nil {
		_ = c.root.Close()
	}
	_ = os.RemoveAll(c.folder)
}

// list reads the names in a commit of the repository, or of the submodule in a folder.
func (c *Copy) list(ctx context.Context, folder, commit string) error {
	r := repository(filepath.Join(c.top, filepath.FromSlash(folder)))
	listing, err := r.text(ctx, "ls-tree", "-r", "-z", "--full-tree", commit)
	if err != nil {
		return err
	}
	for record := range strings.SplitSeq(listing, "\x00") {
		head, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(head)
		if len(fields) != 3 || !filepath.IsLocal(name) {
			continue
		}
		name = path.Join(folder, name)
		c.entries[name] = &entry{mode: fields[0], hash: fields[2], repository: r}
		for known := false; !known && name != folder; name = path.Dir(name) {
			known = c.children[path.Dir(name)] != nil
			c.children[path.Dir(name)] = append(c.children[path.Dir(name)], name)
		}
	}
	// A kustomization may read no further up than the folder that has this.
	return c.root.MkdirAll(path.Join(folder, ".git"), 0o700)
}

// Inside returns the path from the top of the repository for an absolute path in the working tree, and whether it lies there.
func (c *Copy) Inside(absolute string) (string, bool) {
	name, err := filepath.Rel(c.top, absolute)
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
}

// Path returns where the copy has a path from the top of the repository.
func (c *Copy) Path(name string) string { return filepath.Join(c.folder, filepath.FromSlash(name)) }

// Describe returns an error's text with the commit in place of the temporary folder.
func (c *Copy) Describe(err error) string {
	return strings.ReplaceAll(err.Error(), c.folder+string(filepath.Separator), fmt.Sprintf("%.12s:", c.commit))
}

// Siblings returns the files beside a path that have one of the extensions.
func (c *Copy) Siblings(name string, extensions ...string) []string {
	return slices.DeleteFunc(slices.Clone(c.children[path.Dir(name)]), func(sibling string) bool {
		return c.entries[sibling] == nil || !slices.Contains(extensions, path.Ext(sibling))
	})
}

// Add copies files and folders, with all that their links, kustomizations and charts refer to. It passes over a path that the commit lacks.
func (c *Copy) Add(ctx context.Context, names ...string) error {
	for len(names) > 0 {
		var files []string
		for _, name := range names {
			found, err := c.resolve(ctx, name)
			if err == nil && found != "" {
				files, err = c.gather(ctx, found, files)
			}
			if err != nil {
				return err
			}
		}
		var err error
		if names, err = c.write(ctx, files); err != nil {
			return err
		}
	}
	return nil
}

// resolve follows the links and submodules on the way to a path. It returns "" for one that leaves the repository.
func (c *Copy) resolve(ctx context.Context, name string) (string, error) {
	at, steps := ".", strings.Split(name, "/")
	for links := 0; len(steps) > 0; {
		at, steps = path.Join(at, steps[0]), steps[1:]
		if !filepath.IsLocal(at) || links > mostLinks {
			return "", nil
		}
		switch e := c.entries[at]; {
		case e == nil && c.children[at] != nil:
			if err := c.root.MkdirAll(at, 0o700); err != nil { // since a later ".." passes through it
				return "", err
			}
		case e == nil:
		case e.mode == modeSubmodule:
			if err := c.enter(ctx, at); err != nil {
				return "", err
			}
		case e.mode == modeLink:
			if _, err := c.write(ctx, []string{at}); err != nil || e.target == "" {
				return "", err
			}
			at, steps, links = ".", append(strings.Split(e.target, "/"), steps...), links+1
		}
	}
	return at, nil
}

// enter puts the files of a submodule in its place.
func (c *Copy) enter(ctx context.Context, folder string) error {
	commit := c.entries[folder].hash
	if err := c.list(ctx, folder, commit); err != nil {
		return errors.Join(fmt.Errorf("the submodule %s lacks commit %s; run `git submodule update --init`, and then `git fetch origin %[2]s` in the submodule", folder, commit), ctx.Err())
	}
	delete(c.entries, folder)
	return nil
}

// gather appends the files at or below a path that have not been asked for yet.
func (c *Copy) gather(ctx context.Context, name string, files []string) (_ []string, err error) {
	if c.searched[name] {
		return files, nil
	}
	if e := c.entries[name]; e != nil && e.mode != modeSubmodule {
		c.searched[name] = true
		return append(files, name), nil
	} else if e != nil {
		// One that is not checked out is an empty folder in the working tree too.
		if _, err := os.Lstat(filepath.Join(c.top, filepath.FromSlash(name), ".git")); err != nil {
			return files, nil //nolint:nilerr // It has no files.
		}
		if err := c.enter(ctx, name); err != nil {
			return nil, err
		}
	}
	c.searched[name] = true
	for _, child := range c.children[name] {
		if files, err = c.gather(ctx, child, files); err != nil {
			return nil, err
		}
	}
	return files, nil
}
