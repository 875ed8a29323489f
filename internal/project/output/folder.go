package output

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/pipeline/format"
	"github.com/vendorize/vendorize/internal/support/parallel"
	"github.com/vendorize/vendorize/internal/terraform/memory"
)

// update is the difference between a folder and what it should hold.
type update struct {
	folder       string
	stored, next record
	changed      []format.File
	obsolete     []string
}

// compare works out an update, and refuses one that would touch a file that vendorize did not write.
func compare(folder string, stored, next record, files []format.File) (*update, error) {
	u := &update{folder: folder, stored: stored, next: next}
	unclaimed := map[string]bool{}
	for _, name := range stored.Files {
		unclaimed[name] = true
	}
	current := parallel.Map(files, func(file format.File) bool { return holds(u.path(file.Path), file.Data) })
	digests := parallel.Map(files, func(file format.File) string { return digestOf(file.Data) })
	u.next.Digests = map[string]string{}
	for i, file := range files {
		if file.Path != attributesFile {
			u.next.Digests[file.Path] = digests[i]
		}
		ours := unclaimed[file.Path] || file.Path == attributesFile // which keeps the user's lines
		delete(unclaimed, file.Path)
		u.next.Files = append(u.next.Files, file.Path)
		if current[i] {
			continue
		}
		if _, err := os.Lstat(u.path(file.Path)); err == nil && !ours {
			return nil, fmt.Errorf("%s exists, and vendorize did not write it; move it away, or choose another folder", u.path(file.Path))
		}
		u.changed = append(u.changed, file)
	}
	u.obsolete = slices.Sorted(maps.Keys(unclaimed))
	for _, subfolder := range u.subfolders() {
		if info, err := os.Lstat(u.path(subfolder)); err == nil && subfolder != "." && !info.IsDir() {
			return nil, fmt.Errorf("%s is a link or a file, where vendorize needs a folder", u.path(subfolder))
		}
	}
	return u, nil
}

func (u *update) path(name string) string { return filepath.Join(u.folder, filepath.FromSlash(name)) }

// subfolders returns every folder on the way to a file, old or new, parents first.
func (u *update) subfolders() []string {
	folders := map[string]bool{".": true}
	for _, name := range slices.Concat(u.stored.Files, u.next.Files) {
		for folder := path.Dir(name); !folders[folder]; folder = path.Dir(folder) {
			folders[folder] = true
		}
	}
	return slices.Sorted(maps.Keys(folders))
}

func (u *update) Stale() (changes []Change) {
	add := func(name string, action Action) {
		changes = append(changes, changeOf(u.path(name), action, func(data []byte) ([]byte, string) { return data, u.stored.Digests[name] }))
	}
	for _, file := range u.changed {
		add(file.Path, Changed)
	}
	for _, name := range u.obsolete {
		add(name, Removed)
	}
	if !holds(u.path(recordFile), u.next.file().Data) {
		add(recordFile, Changed)
	}
	return changes
}

// Write writes all new content to temporary files before it replaces any, so a
// failed write changes nothing. While files are being renamed the record claims
// both the old and the new, so the next run can mend what a killed one leaves.
func (u *update) Write(io.Writer) error {
	u.removeTemporaries()
	defer u.removeTemporaries()
	type staged struct {
		path string
		err  error
	}
	if len(u.changed)+len(u.obsolete) == 0 {
		return WriteFile(u.path(recordFile), u.next.file().Data)
	}
	files := slices.Concat([]format.File{u.interim().file()}, u.changed, []format.File{u.next.file()})
	temporaries := parallel.Map(files, func(file format.File) (s staged) {
		s.path, s.err = stage(u.path(file.Path), file.Data, file.Path == recordFile)
		return s
	})
	for _, temporary := range temporaries {
		if temporary.err != nil {
			return temporary.err
		}
	}
	for i, file := range files {
		if i == len(files)-1 {
			if err := u.removeObsolete(); err != nil {
				return err
			}
		}
		if err := os.Rename(temporaries[i].path, u.path(file.Path)); err != nil {
			return err
		}
	}
	return nil
}

func (u *update) interim() record {
	r := u.next
	r.Files = slices.Concat(u.stored.Files, u.next.Files)
	// Each file that changes may be either the old or the new, and neither is an edit.
	r.Digests = maps.Clone(r.Digests)
	for _, file := range u.changed {
		delete(r.Digests, file.Path)
	}
	r.Objects = map[string]memory.Object{}
	maps.Copy(r.Objects, u.stored.Objects)
	maps.Copy(r.Objects, u.next.Objects)
	return r
}

func (u *update) removeObsolete() error {
	for _, name := range u.obsolete {
		if err := os.Remove(u.path(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			_ = os.Remove(u.path(folder)) // succeeds only once it is empty
		}
	}
	return nil
}

// removeTemporaries is best effort: a leftover does no harm, and the next run tries again.
func (u *update) removeTemporaries() {
	for _, folder := range u.subfolders() {
		entries, _ := os.ReadDir(u.path(folder))
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), temporaryPrefix) {
				_ = os.Remove(filepath.Join(u.path(folder), entry.Name()))
			}
		}
	}
}
