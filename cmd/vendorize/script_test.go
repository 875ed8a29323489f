package main

import (
	"bytes"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/vendorize/vendorize/internal/support/testkit/chartserver"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"vendorize": main}) }

func TestStories(t *testing.T) {
	examples, err := filepath.Abs("../../examples")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "../../testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", examples)
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("LocalAppData", filepath.Join(env.WorkDir, "home"))
			env.Values[requestCount{}] = new(atomic.Int64)
			env.Values[chartServer{}] = new(chartserver.Server)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": wantStatus, "serve": serve, "requests": wantRequests, "expand": expand, "edit": edit, "capture": capture, "serve-charts": serveCharts, "publish": publish,
		},
	})
}

// wantStatus is "status N PROGRAM ARG...", since exec tells only success from failure.
func wantStatus(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

type requestCount struct{}

// serve is "serve FOLDER", which it does on loopback at $SERVER.
func serve(ts *testscript.TestScript, _ bool, args []string) {
	files, count := http.FileServer(http.Dir(ts.MkAbs(args[0]))), ts.Value(requestCount{}).(*atomic.Int64)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		count.Add(1)
		files.ServeHTTP(w, r)
	}))
	ts.Defer(server.Close)
	ts.Setenv("SERVER", server.Listener.Addr().String())
}

// wantRequests is "requests N", the number that the server has had.
func wantRequests(ts *testscript.TestScript, _ bool, args []string) {
	if got := ts.Value(requestCount{}).(*atomic.Int64).Load(); strconv.FormatInt(got, 10) != args[0] {
		ts.Fatalf("the server had %d requests", got)
	}
}

// expand is "expand FROM TO", a copy with the script's variables filled in.
func expand(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o600))
}

// edit is "edit FILE OLD NEW", which must find the old text.
func edit(ts *testscript.TestScript, _ bool, args []string) {
	before, after, found := strings.Cut(ts.ReadFile(args[0]), args[1])
	if !found {
		ts.Fatalf("%s lacks %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(before+args[2]+after), 0o600))
}

// capture is "capture NAME PATTERN", which sets a variable to a match in standard error, or to its last group.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stderr"))
	if match == nil {
		ts.Fatalf("nothing matches %s", args[1])
	}
	ts.Setenv(args[0], match[len(match)-1])
}

func command(t *testing.T, stdin string, args ...string) (*exec.Cmd, *bytes.Buffer) {
	cmd, stderr := exec.CommandContext(t.Context(), "vendorize", args...), new(bytes.Buffer)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), stderr
	return cmd, stderr
}
