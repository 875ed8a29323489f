package filetree

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/fetch/internal/limit"
)

const (
	maxNameBytes = 1024
	maxLinkHops  = 40
)

var errNotFound = notFoundError{}

// notFoundError words fs.ErrNotExist as the operating system does.
type notFoundError struct{}

func (notFoundError) Error() string { return "no such file or folder" }
func (notFoundError) Unwrap() error { return fs.ErrNotExist }

// Entry describes one name in an Index.
type Entry struct {
	Kind Kind
	// Link marks a symbolic link, whose content is its target.
	Link bool
	Size int64
	Load func() ([]byte, error)
}

// InMemory returns the entry of a file that holds data.
func InMemory(data []byte) Entry {
	return Entry{Size: int64(len(data)), Load: func() ([]byte, error) { return data, nil }}
}

// Record is a file or a link that was read from an Index.
type Record struct {
	Content
	Link bool
}

// Index is a tree whose names and links exist only in memory. Foreign names
// never reach the file system, so they cannot lead outside, and they mean the
// same on every operating system.
type Index struct {
	budget   *limit.Budget
	entries  map[string]Entry
	children map[string][]string
	loaded   map[string][]byte
	added    int
}

// NewIndex returns an empty index whose reads count against budget.
func NewIndex(budget *limit.Budget) *Index {
	return &Index{
		budget:   budget,
		entries:  map[string]Entry{".": {Kind: Folder}},
		children: map[string][]string{},
		loaded:   map[string][]byte{},
	}
}

// Add records an entry and the folders above it. As when unpacking, a later
// file replaces an earlier one of the same name.
func (x *Index) Add(name string, entry Entry) error {
	if x.added++; x.added > limit.MaxFiles {
		return limit.ErrFiles
	}
	if len(name) > maxNameBytes || entry.Link && entry.Size > maxNameBytes {
		return fmt.Errorf("the name or target of %.40q is over the limit of %d bytes", name, maxNameBytes)
	}
	if Escapes(name) {
		return fmt.Errorf("entry %q %w", name, ErrOutside)
	}
	name = path.Clean(name)
	if earlier, exists := x.entries[name]; exists {
		if (earlier.Kind == Folder) != (entry.Kind == Folder) {
			return fmt.Errorf("entry %q is both a folder and a file or link", name)
		}
		x.entries[name] = entry
		return nil
	}
	parent := path.Dir(name)
	if x.entries[parent].Kind != Folder {
		if err := x.Add(parent, Entry{Kind: Folder}); err != nil {
			return err
		}
	}
	x.entries[name] = entry
	x.children[parent] = append(x.children[parent], path.Base(name))
	return nil
}

// Lookup returns the entry of exactly that name, without following links.
func (x *Index) Lookup(name string) (Entry, bool) {
	entry, ok := x.entries[path.Clean(name)]
	return entry, ok
}

// Resolve implements Tree.
func (x *Index) Resolve(name string) (string, Kind, error) {
	current, pending, hops := ".", strings.Split(name, "/"), 0
	for len(pending) > 0 {
		next := path.Join(current, pending[0])
		pending = pending[1:]
		entry, exists := x.entries[next]
		switch {
		case Escapes(next):
			return "", 0, ErrOutside
		case !exists:
			return "", 0, errNotFound
		case entry.Kind == Submodule:
			return next, Submodule, nil
		case !entry.Link:
			current = next
			continue
		}
		if hops++; hops > maxLinkHops {
			return "", 0, errors.New("too many levels of symbolic links")
		}
		target, err := x.load(next)
		if err != nil {
			return "", 0, err
		}
		if path.IsAbs(string(target)) {
			return "", 0, ErrOutside
		}
		pending = append(strings.Split(string(target), "/"), pending...)
	}
	return current, x.entries[current].Kind, nil
}

// List implements Tree.
func (x *Index) List(folder string) ([]string, error) {
	slices.Sort(x.children[folder])
	return x.children[folder], nil
}

// Read implements Tree.
func (x *Index) Read(file string) ([]byte, error) {
	if err := x.budget.Spend(x.entries[file].Size); err != nil {
		return nil, err
	}
	return x.load(file)
}

func (x *Index) load(name string) ([]byte, error) {
	if data, ok := x.loaded[name]; ok {
		return data, nil
	}
	data, err := x.entries[name].Load()
	if err == nil {
		x.loaded[name] = data
	}
	return data, err
}

// Forget empties what Records returns.
func (x *Index) Forget() {
	clear(x.loaded)
}

// Records returns the files read and the links followed so far, in no order.
func (x *Index) Records() []Record {
	records := make([]Record, 0, len(x.loaded))
	for name, data := range x.loaded {
		records = append(records, Record{Content{name, data}, x.entries[name].Link})
	}
	return records
}

// Match expands a pattern such as "*/crds", which must fit exactly one name.
// A name that exists is never taken for a pattern.
func (x *Index) Match(pattern string) (string, error) {
	if _, exists := x.entries[pattern]; exists || !strings.ContainsAny(pattern, "*[") {
		return pattern, nil
	}
	var matches []string
	for name := range x.entries {
		if ok, _ := path.Match(pattern, name); ok && name != "." {
			matches = append(matches, name)
		}
	}
	if len(matches) != 1 {
		return "", fmt.Errorf("%q matches %d paths, and must match one", pattern, len(matches))
	}
	return matches[0], nil
}
