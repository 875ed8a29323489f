package fetch

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLocal(t *testing.T) {
	dir := write(t, t.TempDir(), layout{
		"one.txt": "1", "odd?name.yaml": "2", "github.com/o/r/a.yaml": "3", "empty/README.md": "",
		"d/b.YML": "b", "d/a.yaml": "a", "d/c/z.json": "z", "d/notes.md": "", "d/.git/x.yaml": "", "d/.vendorize.json": "",
		"links/file.yaml": linkTo + "../one.txt", "links/folder": linkTo + "../d/c", "links/loop": linkTo + ".",
		"links/gone.md": linkTo + "nowhere", "broken/a.yaml": linkTo + "nowhere", "lost/crds": linkTo + "nowhere",
		"b.tgz": gzipOf(t, tarOf(t, layout{"top/a.yaml": "a", "b.yaml": "b"})), "s.yaml.gz": gzipOf(t, "s"),
	})
	sum := fmt.Sprintf("?checksum=sha256:%x", sha256.Sum256([]byte("1")))
	fileURL := "file:///" + strings.TrimPrefix(filepath.ToSlash(dir), "/")
	checkAll(t, &Client{Dir: dir}, "", []outcome{
		{address: "./one.txt", files: "./one.txt=1"},
		{address: "odd?name.yaml", files: "odd?name.yaml=2"},
		{address: "github.com/o/r", files: "github.com/o/r/a.yaml~3"},
		{address: "./d/", files: "./d/a.yaml~a ./d/b.YML~b ./d/c/z.json~z"},
		{address: "links", files: "links/file.yaml~1 links/folder/z.json~z"},
		{address: "b.tgz", files: "b.tgz//b.yaml~b b.tgz//top/a.yaml~a"},
		{address: "b.tgz//top", files: "b.tgz//top/a.yaml~a"},
		{address: "s.yaml.gz", files: "s.yaml.gz=s"},
		{address: "one.txt" + sum, files: "one.txt" + sum + "=1"},
		{address: fileURL + "/one.txt", files: fileURL + "/one.txt=1"},
		{address: "d/a.yaml" + sum, err: "checksum mismatch"},
		{address: "d" + sum, err: "not to a folder"},
		{address: "broken", err: "broken: a.yaml: no such file"},
		{address: "lost", err: "lost: crds: no such file"},
		{address: "empty", err: "no .yaml, .yml or .json files"},
		{address: "example.com/a.yaml", err: "example.com/a.yaml: no such file"},
		{address: "./x.amazonaws.com/a.yaml", err: "no such file"},
		{address: "-", err: "standard input cannot be a source"},
		{address: "", err: "empty"},
	})
}

func TestIgnore(t *testing.T) {
	dir := write(t, t.TempDir(), layout{"d/a.yaml": "a", "d/out/b.yaml": "b", "d/out.yaml": "c"})
	for ignore, want := range map[string]string{
		"d/out":                             "d/a.yaml~a d/out.yaml~c",
		filepath.Join(dir, "d", "out.yaml"): "d/a.yaml~a d/out/b.yaml~b",
		"d":                                 "d/a.yaml~a d/out/b.yaml~b d/out.yaml~c",
		".":                                 "d/a.yaml~a d/out/b.yaml~b d/out.yaml~c",
		"d/new":                             "d/a.yaml~a d/out/b.yaml~b d/out.yaml~c",
	} {
		outcome{address: "d", files: want}.check(t, &Client{Dir: dir, Ignore: ignore}, "")
	}
}

func TestStdin(t *testing.T) {
	outcome{address: "-", files: "<stdin>=abc"}.check(t, &Client{Stdin: strings.NewReader("abc"), MaxBytes: 3}, "")
	outcome{address: "-", err: "--max-size"}.check(t, &Client{Stdin: strings.NewReader("abcd"), MaxBytes: 3}, "")

	_, err := (&Client{Stdin: strings.NewReader("abc")}).Fetch(t.Context(), Request{Address: "-"}, Request{Address: "-"})
	wantError(t, err, "only once")

	silent, w := io.Pipe()
	defer func() { _ = w.Close() }()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := try(ctx, &Client{Stdin: silent}, Request{Address: "-"}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want a cancellation", err)
	}
}

func TestProcessSubstitution(t *testing.T) {
	needUnix(t)
	r, w, err := os.Pipe()
	must(t, err)
	defer func() { _ = r.Close() }()
	_, err = w.WriteString("piped")
	must(t, errors.Join(err, w.Close()))
	name := fmt.Sprintf("/dev/fd/%d", r.Fd())
	outcome{address: name, files: name + "=piped"}.check(t, &Client{}, "")
}

func TestLocalFileTouchesNothingElse(t *testing.T) {
	dir := write(t, t.TempDir(), layout{"a.yaml": "a"})
	t.Setenv("TMPDIR", filepath.Join(dir, "absent"))
	r := newRun(&Client{Dir: dir, CacheDir: filepath.Join(dir, "cache")})
	sources, err := r.fetchAll(t.Context(), []Request{{Address: "a.yaml"}})
	must(t, err)
	if _, err := os.Stat(r.CacheDir); err == nil || r.transport != nil || sources[0].Pin != (Pin{}) {
		t.Errorf("cache: %v, transport: %v, pin: %v", err, r.transport, sources[0].Pin)
	}
}

func TestSeveralRequests(t *testing.T) {
	files := layout{}
	var requests []Request
	for i := range 20 {
		name := fmt.Sprintf("%02d.yaml", 19-i)
		files[name] = "12345"
		requests = append(requests, Request{Address: name})
	}
	c := &Client{Dir: write(t, t.TempDir(), files), MaxBytes: 100}
	sources, err := c.Fetch(t.Context(), requests...)
	must(t, err)
	for i, source := range sources {
		if source.Files[0].Name != requests[i].Address {
			t.Errorf("source %d is %s", i, source.Files[0].Name)
		}
	}

	_, err = c.Fetch(t.Context(), append(requests, requests[0])...)
	wantError(t, err, "over the size limit of 100 bytes; raise it with --max-size")

	_, err = c.Fetch(t.Context(), Request{Address: "x"}, requests[0], Request{Address: "y"})
	if !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(err.Error(), "x: ") || !strings.Contains(err.Error(), "\ny: ") {
		t.Errorf("got %v, want both errors", err)
	}
}
