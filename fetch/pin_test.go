package fetch

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
)

func digestOf(content string) string {
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(content)))
}

// Lock files hold these digests, so a failure here is a breaking change.
func TestDigestFormat(t *testing.T) {
	folder := layout{"d/b.yaml": "bb", "d/a/x.json": "x", "d/README": "unread"}
	const set = "vendorize set 1\nstart 1 0\n.file 8 1\na/x.jsonxfile 6 2\nb.yamlbb"
	s := serveFiles(t, layout{
		"a.yaml": "a", "a.yaml.gz": gzipOf(t, "a"), "r.zip": zipOf(t, folder), "r.tar": tarOf(t, folder),
		"k.tar": tarOf(t, layout{"k/Kustomization": "resources: [a]", "k/a": linkTo + "b", "k/b": "x", "k/c.yaml": "unread"}),
	})
	for address, encoding := range map[string]string{
		s.URL + "/a.yaml": "a", s.URL + "/a.yaml.gz": "a",
		s.URL + "/r.zip//d": set, s.URL + "/r.tar//d": set, "git::" + newRepository(t, layout{"b.yaml": "bb", "a/x.json": "x"}).url: set,
		s.URL + "/k.tar//k": "vendorize set 1\nstart 1 0\nkfile 15 14\nk/Kustomizationresources: [a]link 3 1\nk/abfile 3 1\nk/bx",
	} {
		if got := get(t, &Client{}, Request{Address: address}).Pin.Digest; got != digestOf(encoding) {
			t.Errorf("%s has the digest %s", address, got)
		}
	}
}

func TestCacheGivesTheSameSourceWithNoRequest(t *testing.T) {
	s := serveFiles(t, layout{"a.yaml": "a", "r.tar": tarOf(t, layout{
		"d/a/b.yaml": "1", "d/a.yaml": "2", "d/link.yaml": linkTo + "a.yaml", "alias": linkTo + "overlay",
		"base/kustomization.yaml": "resources: [b.yaml, a.yaml]", "base/a.yaml": configMap("a"), "base/b.yaml": configMap("b"),
		"overlay/kustomization.yaml": "namePrefix: x-\nresources: [../linked]", "linked": linkTo + "base",
	})})
	for _, address := range []string{"/a.yaml", "/r.tar//d", "/r.tar//d/link.yaml", "/r.tar//base/kustomization.yaml", "/r.tar//alias"} {
		t.Run(address, func(t *testing.T) {
			c := &Client{CacheDir: t.TempDir()}
			first := get(t, c, Request{Address: s.URL + address})
			before := s.requests.Load()
			for _, c.Offline = range []bool{false, true} {
				if again := get(t, c, Request{s.URL + address, first.Pin}); !reflect.DeepEqual(again, first) {
					t.Errorf("got  %q\nwant %q", summary(again), summary(first))
				}
			}
			if s.requests.Load() != before {
				t.Error("a cached source made a request")
			}
		})
	}
}

func TestPinFaults(t *testing.T) {
	s := serveFiles(t, layout{"a.yaml": "a"})
	request := Request{s.URL + "/a.yaml", Pin{Digest: digestOf("a")}}
	dir := filepath.Join(t.TempDir(), "cache")
	online, offline := &Client{CacheDir: dir}, &Client{CacheDir: dir, Offline: true}
	fails := func(c *Client, request Request, part string) {
		t.Helper()
		_, err := try(t.Context(), c, request)
		wantError(t, err, part)
	}

	fails(offline, Request{Address: request.Address}, "offline: it is not pinned")
	fails(offline, request, "not in the cache")
	fails(online, Request{request.Address, Pin{Digest: "sha256:../../x"}}, "64 hexadecimal digits")
	fails(online, Request{request.Address, Pin{Commit: "--help"}}, "40 hexadecimal digits")
	if s.requests.Load() != 0 {
		t.Error("a refused source made a request")
	}

	if _, err := try(t.Context(), online, Request{request.Address, Pin{Digest: digestOf("old")}}); !errors.Is(err, ErrChanged) {
		t.Errorf("changed bytes gave %v", err)
	}

	get(t, online, request)
	entry := cache(dir).path(request.Pin.Digest, true)
	must(t, os.WriteFile(entry, []byte("b"), 0o600))
	fails(offline, request, "is corrupt")
	for _, c := range []*Client{online, offline, {CacheDir: filepath.Join(entry, "unwritable")}} {
		if got := string(get(t, c, request).Files[0].Data); got != "a" {
			t.Errorf("got %q", got)
		}
	}
}

func TestCacheIsPrivateAndShareable(t *testing.T) {
	needUnix(t)
	content := strings.Repeat("x", 1<<20)
	s := serveFiles(t, layout{"a.yaml": content})
	dir := filepath.Join(t.TempDir(), "cache")
	var runs sync.WaitGroup
	for range 8 {
		runs.Go(func() {
			for _, offline := range []bool{false, true} {
				if _, err := try(t.Context(), &Client{CacheDir: dir, Offline: offline}, Request{s.URL + "/a.yaml", Pin{Digest: digestOf(content)}}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	runs.Wait()
	entries, _ := filepath.Glob(filepath.Join(dir, "*", "*"))
	if len(entries) != 1 {
		t.Fatalf("the cache holds %v", entries)
	}
	for _, name := range []string{dir, entries[0]} {
		info, err := os.Stat(name)
		must(t, err)
		if info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", name, info.Mode())
		}
	}
}

func TestCacheDoesNotAnswerForAnotherKey(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, "file "+r.FormValue("key")) })
	c := &Client{CacheDir: t.TempDir()}
	pin := get(t, c, Request{Address: s.URL + "?key=a&token=1"}).Pin
	for _, query := range []string{"?key=b&token=1", ""} {
		if _, err := try(t.Context(), c, Request{s.URL + query, pin}); !errors.Is(err, ErrChanged) {
			t.Errorf("%q gave %v", query, err)
		}
	}
	get(t, c, Request{s.URL + "?key=a&token=2", pin})
	s.Close()
	for _, query := range []string{"?key=a&token=1", "?key=a&token=2", "?key=a&token=2&X-Amz-Signature=new"} {
		get(t, c, Request{s.URL + query, pin})
	}
}
