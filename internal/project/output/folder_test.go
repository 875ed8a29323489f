package output

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/vendorize/vendorize/internal/pipeline/format"
)

func prepare(t *testing.T, folder string, contents map[string]string) *update {
	t.Helper()
	stored, err := readRecord(folder)
	if err != nil {
		t.Fatal(err)
	}
	var files []format.File
	for path, text := range contents {
		files = append(files, format.File{Path: path, Data: []byte(text)})
	}
	update, err := compare(folder, stored, record{Format: "module"}, files)
	if err != nil {
		t.Fatal(err)
	}
	return update
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantFiles(t *testing.T, folder string, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && path != recordFile {
			data, _ := os.ReadFile(filepath.Join(folder, path))
			got[path] = string(data)
		}
		return err
	}))
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

var (
	first  = map[string]string{"a.tf": "1", "same.tf": "1", "sub/old.tf": "1"}
	second = map[string]string{"a.tf": "2", "same.tf": "1", "new.tf": "2"}
)

func TestRegenerationTouchesOnlyWhatChanged(t *testing.T) {
	folder := t.TempDir()
	must(t, prepare(t, folder, first).Write(nil))
	must(t, os.WriteFile(filepath.Join(folder, "provider.tf"), []byte("mine"), 0o600))
	before, _ := os.Stat(filepath.Join(folder, "same.tf"))
	must(t, prepare(t, folder, second).Write(nil))
	wantFiles(t, folder, map[string]string{"a.tf": "2", "same.tf": "1", "new.tf": "2", "provider.tf": "mine"})
	if after, _ := os.Stat(filepath.Join(folder, "same.tf")); !os.SameFile(before, after) {
		t.Error("an unchanged file was rewritten")
	}
	if stale := prepare(t, folder, second).Stale(); len(stale) > 0 {
		t.Error(stale)
	}
}

func TestFailedWriteChangesNothing(t *testing.T) {
	folder := t.TempDir()
	must(t, prepare(t, folder, first).Write(nil))
	update := prepare(t, folder, map[string]string{"a.tf": "2", "blocked/b.tf": "2"})
	must(t, os.Symlink("nowhere", filepath.Join(folder, "blocked")))
	if err := update.Write(nil); err == nil {
		t.Fatal("the write succeeded")
	}
	wantFiles(t, folder, first)
	if stale := prepare(t, folder, first).Stale(); len(stale) > 0 {
		t.Error(stale)
	}
}

func TestNextRunMendsAnInterruptedOne(t *testing.T) {
	for _, next := range []map[string]string{first, second} {
		folder := t.TempDir()
		must(t, prepare(t, folder, first).Write(nil))
		// A folder in a file's place stops the run among its renames, as a kill would.
		update := prepare(t, folder, map[string]string{"a.tf": "3", "stray.tf": "3"})
		update.changed, update.next.Files = append(update.changed, format.File{Path: "stop.tf"}), append(update.next.Files, "stop.tf")
		must(t, os.MkdirAll(filepath.Join(folder, "stop.tf", "full"), 0o700))
		if err := update.Write(nil); err == nil {
			t.Fatal("the run was not interrupted")
		}
		must(t, os.RemoveAll(filepath.Join(folder, "stop.tf")))
		must(t, os.WriteFile(filepath.Join(folder, "sub", temporaryPrefix+"left"), nil, 0o600))
		must(t, prepare(t, folder, next).Write(nil))
		wantFiles(t, folder, next)
	}
}

func TestRecordCannotReachOtherFiles(t *testing.T) {
	for _, name := range []string{"../other.tf", "/etc/other.tf", "terraform.tfstate"} {
		folder := t.TempDir()
		must(t, WriteFile(filepath.Join(folder, recordFile), record{Files: []string{name}}.file().Data))
		if _, err := readRecord(folder); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}
