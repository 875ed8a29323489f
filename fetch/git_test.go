package fetch

import (
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestGit(t *testing.T) {
	r := newRepository(t, layout{
		"crd/a.yaml": "1", "crd/b.yaml": linkTo + "../b.txt", "b.txt": "b", "docs/x.md": "",
		"up/a.yaml": linkTo + "../../a.yaml", "out": linkTo + "/",
	})
	first := r.git("rev-parse", "HEAD")
	r.git("tag", "--annotate", "--message=Release", "v1+build")
	r.git("branch", "release/1.0")
	r.commit(layout{"crd/a.yaml": "2"})
	r.git("update-index", "--add", "--cacheinfo", "160000,"+first+",third/party.js")
	r.git("commit", "--message=Add a submodule")

	outcomes := []outcome{
		{address: "//crd", files: "//crd/a.yaml~2 //crd/b.yaml~b"},
		{address: "//crd?ref=release/1.0", files: "//crd/a.yaml?ref=release/1.0~1 //crd/b.yaml?ref=release/1.0~b"},
		{address: "//docs", err: "no .yaml"},
		{address: "//absent", err: "no such file"},
		{address: "//up", err: "leads outside"},
		{address: "//out/tmp", err: "leads outside"},
		{address: "//third", err: "submodules are not fetched"},
		{address: "?ref=v9", err: "v9"},
		{address: "?ref=abcdef12", err: "no branch, tag or commit abcdef12"},
		{address: "?ref=--help", err: "is not a branch, tag or commit"},
		{address: "//crd#v1", err: "not after #"},
		{address: "//crd?ref=", err: "?ref= is empty"},
		{address: "//crd?ref", err: "?ref= is empty"},
		{address: "//crd?ref=main&ref=v1", err: "more than one branch"},
		{address: "//crd?ref=main&checksum=", err: "?checksum= is empty"},
		{address: "//crd/a.yaml?version=release/1.0&timeout=9", files: "//crd/a.yaml?version=release/1.0&timeout=9=1"},
		{address: "?tag=v1", err: "takes only ?ref="},
		{address: "?checksum=md5:00", err: "not to a folder or a repository"},
	}
	for _, ref := range []string{"v1+build", "release%2F1.0", "origin/release/1.0", "refs/remotes/origin/release/1.0", first, first[:8], first + "&depth=1"} {
		outcomes = append(outcomes, outcome{address: "//crd/a.yaml?ref=" + ref, files: "//crd/a.yaml?ref=" + ref + "=1"})
	}
	defer watchTemp(t)()
	checkAll(t, &Client{}, "git::"+r.url, outcomes)

	if pin := get(t, &Client{}, Request{Address: "git::" + r.url + "//crd?ref=v1+build"}).Pin; pin.Commit != first {
		t.Errorf("pinned %s, want the tag's commit %s", pin.Commit, first)
	}
}

func TestGitHubForms(t *testing.T) {
	r := newRepository(t, layout{"k/kustomization.yaml": "resources: [a.yaml]", "k/a.yaml": "1"})
	r.git("branch", "release/1.0")
	commit := r.commit(layout{"k/a.yaml": "2"})
	gitConfig(t, fmt.Sprintf("[url %q]\ninsteadOf = https://github.com/o/r.git\n", r.url))
	const page = "https://github.com/o/r/tree/"
	checkAll(t, &Client{}, "", []outcome{
		{address: "github.com/o/r//k?ref=release/1.0", files: "git::https://github.com/o/r.git//k/a.yaml?ref=release/1.0=1"},
		{address: page + "release/1.0/k", files: page + "release/1.0/k/a.yaml=1"},
		{address: page + commit + "/k/", files: page + commit + "/k/a.yaml=2"},
		{address: "https://github.com/o/r/blob/main/k/kustomization.yaml", files: page + "main/k/a.yaml=2"},
	})
}

func TestOtherGitServers(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		root := t.TempDir()
		r := repository{t, write(t, root+"/o/r", layout{"d/a.yaml": "1"}), ""}
		r.git("init", "--initial-branch=main", "--object-format="+format)
		first := r.commit(nil)
		r.git("tag", "v1")
		r.commit(layout{"d/a.yaml": "2"})
		r.git("clone", "--bare", ".", root+"/www/o/r")
		r.git("-C", root+"/www/o/r", "update-server-info")
		// A server of plain files has no shallow fetches.
		plain := serve(t, http.FileServer(http.Dir(root+"/www")).ServeHTTP)
		for _, address := range []string{"git::file:///" + strings.TrimPrefix(filepath.ToSlash(r.folder), "/") + "//d", "git::" + plain.URL + "/o/r//d", plain.URL + "/o/r/d"} {
			for _, request := range []Request{{Address: address + "?ref=v1"}, {Address: address + "?ref=" + first[:10]}, {address + "?ref=main", Pin{Commit: first}}} {
				if got, err := try(t.Context(), &Client{}, request); err != nil || got.Pin.Commit != first || string(got.Files[0].Data) != "1" {
					t.Errorf("%s, %v: %s, %v", format, request, summary(got), err)
				}
			}
		}
	}
}

func TestMovedTag(t *testing.T) {
	for _, protocol := range []string{"0", "2"} {
		t.Run("protocol "+protocol, func(t *testing.T) {
			// Under protocol 0 the server gives out only the tips of refs.
			gitConfig(t, "[protocol]\nversion = "+protocol)
			r := newRepository(t, layout{"a.yaml": "1"})
			r.git("tag", "v1")
			request := Request{Address: "git::" + r.url + "?ref=v1"}
			request.Pin = get(t, &Client{}, request).Pin
			rewrite := func(l layout) {
				write(t, r.folder, l)
				r.git("checkout", "--orphan", "next")
				r.commit(nil)
				r.git("branch", "-M", "main")
				r.git("tag", "--force", "v1")
				r.git("reflog", "expire", "--expire=now", "--all")
				r.git("gc", "--prune=now")
			}

			r.commit(layout{"a.yaml": "2"})
			r.git("tag", "--force", "v1")
			if got := get(t, &Client{}, request); got.Pin != request.Pin || string(got.Files[0].Data) != "1" {
				t.Errorf("after the tag moved: %v", got)
			}

			rewrite(layout{"a.yaml": "3"})
			for _, pin := range []Pin{request.Pin, {Commit: request.Pin.Commit}} {
				if _, err := try(t.Context(), &Client{}, Request{request.Address, pin}); !errors.Is(err, ErrChanged) {
					t.Errorf("with the commit gone: %v", err)
				}
			}

			rewrite(layout{"a.yaml": "1", "README": ""})
			if got := get(t, &Client{}, request); got.Pin.Digest != request.Pin.Digest {
				t.Errorf("with the same content in another commit: %v", got)
			}
		})
	}
}

func TestGitIgnoresTheUsersRepositoryAndLineEnds(t *testing.T) {
	r := newRepository(t, layout{"a.yaml": "a\n", ".gitattributes": "* text eol=crlf\n"})
	gitConfig(t, "[core]\nautocrlf = true\n[safe]\nbareRepository = explicit\n")
	users := t.TempDir()
	t.Setenv("GIT_DIR", users)
	t.Setenv("GIT_OBJECT_DIRECTORY", users)
	outcome{files: "//a.yaml~a\n"}.check(t, &Client{}, "git::"+r.url)
	if written, _ := os.ReadDir(users); len(written) > 0 {
		t.Errorf("git wrote %v in the user's repository", written)
	}
}

func TestGitSizeLimits(t *testing.T) {
	var noise strings.Builder
	for range 2000 {
		noise.WriteString(rand.Text())
	}
	for content, want := range map[string]string{
		noise.String():              "the download is over the size limit",
		strings.Repeat("x", 50_000): "the input is over the size limit",
	} {
		outcome{err: want}.check(t, &Client{MaxBytes: 10_000}, "git::"+newRepository(t, layout{"a.yaml": content}).url)
	}
}

func TestGitNeverPrompts(t *testing.T) {
	needUnix(t)
	dir := write(t, t.TempDir(), layout{"ask": "#!/bin/sh\ntouch \"$0.ran\"\n"})
	ask := filepath.Join(dir, "ask")
	must(t, os.Chmod(ask, 0o700))
	t.Setenv("GIT_ASKPASS", ask)
	t.Setenv("SSH_ASKPASS", ask)
	s := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", "Basic")
		w.WriteHeader(http.StatusUnauthorized)
	})
	outcome{address: "/repo.git", err: "terminal prompts disabled"}.check(t, &Client{}, s.URL)
	if _, err := os.Stat(ask + ".ran"); err == nil {
		t.Error("git asked for a password")
	}
}

func TestGitOverSSH(t *testing.T) {
	needUnix(t)
	r := newRepository(t, layout{"a.yaml": "a"})
	// This ssh insists on batch mode and the key, then runs the command locally.
	dir := write(t, t.TempDir(), layout{"ssh": `#!/bin/sh
[ "$2" = BatchMode=yes ] && [ "$(cat "$6")" = "private key" ] || exit 1
for command; do :; done
exec sh -c "git ${command#git-}"
`})
	must(t, os.Chmod(filepath.Join(dir, "ssh"), 0o700))
	t.Setenv("GIT_SSH_COMMAND", filepath.Join(dir, "ssh"))
	outcome{
		address: "git@host.invalid:" + r.folder + "?sshkey=" + base64.StdEncoding.EncodeToString([]byte("private key")),
		files:   "git::ssh://git@host.invalid" + r.folder + "//a.yaml?sshkey=REDACTED~a",
	}.check(t, &Client{}, "")
}
