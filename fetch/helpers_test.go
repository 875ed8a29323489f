package fetch

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"io/fs"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// TestMain cuts the tests off from the user's settings and from every remote host.
func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "home")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(home) }()
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		for _, part := range []string{"AWS_", "GOOGLE_", "GIT_", "XDG_", "HELM_", "DOCKER_", "NETRC", "_PROXY"} {
			if strings.Contains(strings.ToUpper(name), part) {
				_ = os.Unsetenv(name)
			}
		}
	}
	for name, value := range map[string]string{
		"HOME": home, "USERPROFILE": home, "AWS_EC2_METADATA_DISABLED": "true",
		"GIT_CONFIG_NOSYSTEM": "1", "GIT_ALLOW_PROTOCOL": "file:http:ssh", "GIT_SSH_COMMAND": "false",
	} {
		_ = os.Setenv(name, value)
	}
	m.Run()
}

// layout maps names to content. Content that starts with linkTo is a symbolic link.
type layout map[string]string

const linkTo = "-> "

func (l layout) names() []string { return slices.Sorted(maps.Keys(l)) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func needUnix(t testing.TB) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links, file modes or a shell")
	}
}

func write(t testing.TB, folder string, l layout) string {
	t.Helper()
	for name, content := range l {
		name = filepath.Join(folder, name)
		must(t, os.MkdirAll(filepath.Dir(name), 0o755))
		if target, ok := strings.CutPrefix(content, linkTo); ok {
			needUnix(t)
			must(t, os.Symlink(target, name))
		} else {
			must(t, os.WriteFile(name, []byte(content), 0o644))
		}
	}
	return folder
}

func tarOf(t *testing.T, l layout) string {
	t.Helper()
	var buffer bytes.Buffer
	w := tar.NewWriter(&buffer)
	for _, name := range l.names() {
		if target, ok := strings.CutPrefix(l[name], linkTo); ok {
			must(t, w.WriteHeader(&tar.Header{Name: name, Typeflag: tar.TypeSymlink, Linkname: target}))
			continue
		}
		must(t, w.WriteHeader(&tar.Header{Name: name, Size: int64(len(l[name]))}))
		_, err := io.WriteString(w, l[name])
		must(t, err)
	}
	must(t, w.Close())
	return buffer.String()
}

func zipOf(t *testing.T, l layout) string {
	t.Helper()
	var buffer bytes.Buffer
	w := zip.NewWriter(&buffer)
	for _, name := range l.names() {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate}
		content, isLink := strings.CutPrefix(l[name], linkTo)
		if isLink {
			header.SetMode(fs.ModeSymlink)
		}
		entry, err := w.CreateHeader(header)
		must(t, err)
		_, err = io.WriteString(entry, content)
		must(t, err)
	}
	must(t, w.Close())
	return buffer.String()
}

func gzipOf(t *testing.T, content string) string {
	t.Helper()
	var buffer bytes.Buffer
	w := gzip.NewWriter(&buffer)
	_, err := io.WriteString(w, content)
	must(t, err)
	must(t, w.Close())
	return buffer.String()
}

type server struct {
	*httptest.Server
	requests atomic.Int32
}

func serve(t *testing.T, handler http.HandlerFunc) *server {
	t.Helper()
	s := new(server)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		handler(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

func serveFiles(t *testing.T, l layout) *server {
	t.Helper()
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		if content, ok := l[strings.TrimPrefix(r.URL.Path, "/")]; ok {
			_, _ = io.WriteString(w, content)
		} else {
			http.NotFound(w, r)
		}
	})
}

type repository struct {
	t      *testing.T
	folder string
	url    string
}

func newRepository(t *testing.T, l layout) repository {
	t.Helper()
	folder := t.TempDir()
	r := repository{t, folder, "file:///" + strings.TrimPrefix(filepath.ToSlash(folder), "/")}
	r.git("init", "--initial-branch=main")
	r.commit(l)
	return r
}

func (r repository) git(args ...string) string {
	r.t.Helper()
	output, err := exec.Command("git", append([]string{"-C", r.folder, "-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...).CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (r repository) commit(l layout) string {
	r.t.Helper()
	write(r.t, r.folder, l)
	r.git("add", "--all")
	r.git("commit", "--message=Change")
	return r.git("rev-parse", "HEAD")
}

// gitConfig replaces the user's git configuration for one test.
func gitConfig(t *testing.T, config string) {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(write(t, t.TempDir(), layout{"config": config}), "config"))
}

// try is Fetch for one source, without the waits between retries.
func try(ctx context.Context, c *Client, request Request) (Source, error) {
	r := newRun(c)
	r.firstBackoff = time.Millisecond
	sources, err := r.fetchAll(ctx, []Request{request})
	if err != nil {
		return Source{}, err
	}
	return sources[0], nil
}

func get(t *testing.T, c *Client, request Request) Source {
	t.Helper()
	source, err := try(t.Context(), c, request)
	must(t, err)
	return source
}

// outcome is the files that an address gives, or part of its error.
type outcome struct {
	address string
	// files is as summary spells it, with every occurrence of the test's prefix removed.
	files string
	err   string
}

func (o outcome) check(t *testing.T, c *Client, prefix string) {
	t.Helper()
	source, err := try(t.Context(), c, Request{Address: prefix + o.address})
	if o.err != "" {
		wantError(t, err, o.err)
		return
	}
	must(t, err)
	if got := strings.ReplaceAll(summary(source), prefix, ""); got != o.files {
		t.Errorf("got  %s\nwant %s", got, o.files)
	}
}

func checkAll(t *testing.T, c *Client, prefix string, outcomes []outcome) {
	t.Helper()
	for _, o := range outcomes {
		t.Run(o.address, func(t *testing.T) { o.check(t, c, prefix) })
	}
}

// summary spells a file as name=content, and one found in a folder as name~content.
func summary(source Source) string {
	var parts []string
	for _, file := range source.Files {
		sign := "="
		if file.InFolder {
			sign = "~"
		}
		parts = append(parts, filepath.ToSlash(file.Name)+sign+string(file.Data))
	}
	return strings.Join(parts, " ")
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got error %v, want one with %q", err, part)
	}
}

func configMap(name string) string {
	return fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: %s\n", name)
}

// watchTemp returns a check that the test left no temporary files.
func watchTemp(t *testing.T) func() {
	t.Helper()
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	t.Setenv("TMP", folder)
	return func() {
		t.Helper()
		if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
			t.Errorf("temporary files left: %v, %v", left, err)
		}
	}
}
