package fetch

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestHTTP(t *testing.T) {
	sum := fmt.Sprintf("%x", sha256.Sum256([]byte("a")))
	s := serveFiles(t, layout{"a.yaml": "a", "b.yaml": "b", "x//y.yaml": "y", "SUMS": sum + "  a.yaml\n" + sum + "  b.yaml\n"})
	list := "?checksum=file:" + s.URL + "/SUMS"
	checkAll(t, &Client{}, s.URL+"/", []outcome{
		{address: "a.yaml#L3", files: "a.yaml=a"},
		{address: "x//y.yaml", files: "x//y.yaml=y"},
		{address: "a.yaml?checksum=sha256:" + sum, files: "a.yaml?checksum=sha256:" + sum + "=a"},
		{address: "a.yaml" + list, files: "a.yaml?checksum=file:SUMS=a"},
		{address: "b.yaml?checksum=" + sum, err: "checksum mismatch: expected " + sum},
		{address: "b.yaml" + list, err: "checksum mismatch"},
		{address: "absent.yaml", err: "absent.yaml: the server answered 404 Not Found"},
	})
}

func TestSignedQueryArrivesUnchanged(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.RequestURI) })
	const uri = "/a%2Fb.yaml?z=1&Signature=a%2fb+c~%3D&a&y=x;y&&z=%7E"
	for _, own := range []string{"", fmt.Sprintf("&archive=false&checksum=%x", sha256.Sum256([]byte(uri)))} {
		if got := string(get(t, &Client{}, Request{Address: s.URL + uri + own}).Files[0].Data); got != uri {
			t.Errorf("the server saw %s", got)
		}
	}
}

func TestHTTPFaults(t *testing.T) {
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
	}
	cut := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "50")
		_, _ = io.WriteString(w, "the first part")
	}
	for name, test := range map[string]struct {
		fault    http.HandlerFunc
		times    int32
		requests int32
		err      string
	}{
		"503 then success":  {fault: status(503), times: 2, requests: 3},
		"429 then success":  {fault: status(429), times: 1, requests: 2},
		"cut then success":  {fault: cut, times: 1, requests: 2},
		"drop then success": {fault: func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, times: 1, requests: 2},
		"always 500":        {fault: status(500), times: 99, requests: 4, err: "500 Internal Server Error"},
		"always cut":        {fault: cut, times: 99, requests: 4, err: "incomplete download"},
		"403":               {fault: status(403), times: 99, requests: 1, err: "403 Forbidden"},
		"partial content":   {fault: status(206), times: 99, requests: 1, err: "206"},
		"announced too large": {times: 99, requests: 1, err: "--max-size", fault: func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "101")
		}},
		"endless": {times: 99, requests: 1, err: "--max-size", fault: func(w http.ResponseWriter, _ *http.Request) {
			for err := error(nil); err == nil; {
				_, err = w.Write(make([]byte, 4096))
			}
		}},
		"redirect to a file": {times: 99, requests: 1, err: "refused a redirect", fault: func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "file:///absent.yaml", http.StatusFound)
		}},
		"X-Terraform-Get is not followed": {times: 99, requests: 1, fault: func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("X-Terraform-Get", "./other.yaml")
			_, _ = io.WriteString(w, "ok")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			var seen atomic.Int32
			s := serve(t, func(w http.ResponseWriter, r *http.Request) {
				if seen.Add(1) <= test.times {
					test.fault(w, r)
				} else {
					_, _ = io.WriteString(w, "ok")
				}
			})
			outcome{address: "/a.yaml", files: "/a.yaml=ok", err: test.err}.check(t, &Client{MaxBytes: 100, Progress: io.Discard}, s.URL)
			if got := s.requests.Load(); got != test.requests {
				t.Errorf("%d requests, want %d", got, test.requests)
			}
		})
	}
}

func TestStallShowsProgressAndTimesOut(t *testing.T) {
	s := serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	var terminal strings.Builder
	r := newRun(&Client{Progress: &terminal})
	r.stallTimeout = time.Millisecond
	_, err := r.fetchAll(t.Context(), []Request{{Address: s.URL + "/a.yaml?token=hunter22"}})
	wantError(t, err, "timed out: nothing received")
	if shown := terminal.String(); !strings.Contains(shown, "/a.yaml?token=REDACTED") || !strings.HasSuffix(shown, " \r") {
		t.Errorf("the terminal got %q", shown)
	}
}

func TestCancellation(t *testing.T) {
	for _, form := range []string{"%s/a.zip", "git::%s/repo", "s3::%s/bucket/a.yaml?" + s3Credentials} {
		t.Run(form, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			hungUp := make(chan struct{})
			s := serve(t, func(_ http.ResponseWriter, r *http.Request) {
				cancel()
				<-r.Context().Done()
				close(hungUp)
			})
			defer watchTemp(t)()
			if _, err := try(ctx, &Client{}, Request{Address: fmt.Sprintf(form, s.URL)}); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v, want a cancellation", err)
			}
			<-hungUp // With git, it is a grandchild that holds the connection.
		})
	}
}

func TestRedirectCarriesNoCredentials(t *testing.T) {
	second := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, r.Referer()+r.Header.Get("Authorization"))
	})
	first := serve(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, second.URL, http.StatusFound) })
	source := get(t, &Client{}, Request{Address: strings.Replace(first.URL, "//", "//me:hunter22@", 1) + "/a?token=hunter22"})
	if got := source.Files[0].Data; len(got) > 0 {
		t.Errorf("the second host saw %s", got)
	}
}

func TestNetrc(t *testing.T) {
	const fallback = "default login anyone password x\n"
	echo := func(w http.ResponseWriter, r *http.Request) {
		user, _, _ := r.BasicAuth()
		_, _ = io.WriteString(w, user)
	}
	plain, secure := serve(t, echo), httptest.NewTLSServer(http.HandlerFunc(echo))
	defer secure.Close()
	for _, test := range []struct{ netrc, address, want string }{
		{"machine 127.0.0.1 login me password x\n" + fallback, plain.URL, "me"},
		{"machine 127.0.0.1 login me password x\n", strings.Replace(plain.URL, "//", "//own:x@", 1), "own"},
		{fallback + "machine 127.0.0.1 login me password x\n", secure.URL, "me"},
		{"machine 127.0.0.1 protocol https LOGIN \"m \\\"e\" password \"a b\"\n", plain.URL, `m "e`},
		{strings.Repeat("machine other login o password #x # machine 127.0.0.1\r\n", 200) + "machine 127.0.0.1\r\nlogin me", plain.URL, "me"},
		{"macdef m\nmachine 127.0.0.1 login macro\n\nmachine 127.0.0.1 login me", plain.URL, "me"},
		{"machine other login \"unclosed\nnonsense", plain.URL, ""},
		{fallback, plain.URL, ""},
		{fallback, secure.URL, "anyone"},
	} {
		t.Setenv("NETRC", filepath.Join(write(t, t.TempDir(), layout{"netrc": test.netrc}), "netrc"))
		r := newRun(&Client{})
		r.transportOnce.Do(func() { r.transport = secure.Client().Transport.(*http.Transport) })
		sources, err := r.fetchAll(t.Context(), []Request{{Address: test.address}})
		must(t, err)
		if got := string(sources[0].Files[0].Data); got != test.want {
			t.Errorf("%s with %q logged in as %q", test.address, test.netrc, got)
		}
	}
}

func TestDefaultLoginStaysFromAKustomizationsHosts(t *testing.T) {
	needUnix(t)
	var users sync.Map
	ask := func(w http.ResponseWriter, r *http.Request) {
		user, _, _ := r.BasicAuth()
		users.Store(user, true)
		w.Header().Set("WWW-Authenticate", `Basic realm="r"`)
		w.WriteHeader(http.StatusUnauthorized)
	}
	plain, secure := serve(t, ask), httptest.NewTLSServer(http.HandlerFunc(ask))
	defer secure.Close()
	for netrc, want := range map[string]string{"": "", "machine 127.0.0.1 login me password x\n": "me"} {
		t.Setenv("HOME", write(t, t.TempDir(), layout{".netrc": netrc + "default login anyone password x\n"}))
		for _, reference := range []string{secure.URL + "/a.yaml", plain.URL + "/r.git//d"} {
			users.Clear()
			r := newRun(&Client{Dir: write(t, t.TempDir(), layout{kustomization: "resources: ['" + reference + "']"})})
			r.transportOnce.Do(func() { r.transport = secure.Client().Transport.(*http.Transport) })
			_, err := r.fetchAll(t.Context(), []Request{{Address: "."}})
			_, leaked := users.Load("anyone")
			if _, asked := users.Load(want); leaked || !asked {
				t.Errorf("%s with %q: default sent: %t, %v", reference, netrc, leaked, err)
			}
		}
	}
}
