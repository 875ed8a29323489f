//go:build unix

package main

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/vendorize/vendorize/internal/support/testkit"
)

func configMaps(prefix string, count int) string {
	var b strings.Builder
	for i := range count {
		fmt.Fprintf(&b, "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: %s%d, namespace: a}}\n", prefix, i)
	}
	return b.String()
}

func TestClosedPipe(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil || reader.Close() != nil {
		t.Fatal(err)
	}
	cmd, stderr := command(t, configMaps("a", 1), "fetch", "-")
	cmd.Stdout = writer
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != exitFailed || !strings.Contains(stderr.String(), "broken pipe") {
		t.Errorf("%v: %s", err, stderr)
	}
}

func TestKillInMidWriteIsMended(t *testing.T) {
	killed, fresh := t.TempDir(), t.TempDir()
	generate := func(folder, prefix string, count int) *exec.Cmd {
		cmd, _ := command(t, configMaps(prefix, count), "fetch", "-", "--format", "module", "-o", folder)
		return cmd
	}
	victim := generate(killed, "second", 2000)
	if generate(killed, "first", 10).Run() != nil || victim.Start() != nil {
		t.Fatal("vendorize did not run")
	}
	// Whether the kill lands during the renames or just after them, the outcome must be the same.
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); {
		if _, err := os.Stat(filepath.Join(killed, "configmap_a_second0.tf")); err == nil {
			break
		}
	}
	_, _ = victim.Process.Kill(), victim.Wait()
	var listings [][]string
	for _, folder := range []string{killed, fresh} {
		if err := generate(folder, "third", 10).Run(); err != nil {
			t.Fatal(err)
		}
		names, _ := filepath.Glob(filepath.Join(folder, "*"))
		for i := range names {
			names[i] = filepath.Base(names[i])
		}
		listings = append(listings, names)
	}
	if !slices.Equal(listings[0], listings[1]) {
		t.Errorf("after the kill: %.500v\nin a fresh folder: %v", listings[0], listings[1])
	}
}

func TestSignalEndsACommandThatDoesNotHeedIt(t *testing.T) {
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		cmd, stderr := command(t, configMaps("a", 3000), "fetch", "-")
		stdout, err := cmd.StdoutPipe()
		if err != nil || cmd.Start() != nil {
			t.Fatal(err)
		}
		// The rest does not fit the pipe, so the command waits for ever.
		if _, err := stdout.Read(make([]byte, 1)); err != nil || cmd.Process.Signal(signal) != nil {
			t.Fatal(err)
		}
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != exitFailed || !strings.Contains(stderr.String(), "interrupted") {
			t.Errorf("%v: %s", err, stderr)
		}
	}
}

func TestSignalKeepsThePinsOfWhatWasWritten(t *testing.T) {
	dir := t.TempDir()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, configMaps("a", 1)) }))
	defer server.Close()
	pipe := filepath.Join(dir, "patch")
	text := bundleText("a", server.URL+"/a", "") + bundleText("b", server.URL+"/b", "") + bundleText("c", server.URL+"/c", ", patches: [{path: patch}]")
	if err := errors.Join(syscall.Mkfifo(pipe, 0o600), os.WriteFile(filepath.Join(dir, "vendorize.yaml"), []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
	cmd, stderr := commandIn(t, dir, "sync")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	writer, err := os.OpenFile(pipe, os.O_WRONLY, 0) // returns once the last bundle waits for its patch
	if err != nil || cmd.Process.Signal(syscall.SIGTERM) != nil {
		t.Fatal(err)
	}
	_, _ = cmd.Wait(), writer.Close()
	lock := string(testkit.ReadFile(t, filepath.Join(dir, "vendorize.lock")))
	if _, err := os.Stat(filepath.Join(dir, "c")); cmd.ProcessState.ExitCode() != exitFailed || err == nil || strings.Count(lock, "digest:") != 2 {
		t.Errorf("%v, %s\n%s", err, stderr, lock)
	}
}

func bundleText(name, source, more string) string {
	return fmt.Sprintf("---\n{apiVersion: vendorize.dev/v1alpha1, kind: Bundle, metadata: {name: %s}, spec: {sources: [%q], output: %[1]s, split: true%[3]s}}\n", name, source, more)
}

// commandIn gives each run a home and a cache of its own, as CI jobs have.
func commandIn(t *testing.T, dir string, args ...string) (*exec.Cmd, fmt.Stringer) {
	cmd, stderr := command(t, "", args...)
	home := t.TempDir()
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "HOME="+home, "XDG_CACHE_HOME="+home, "TMPDIR="+home)
	return cmd, stderr
}

func TestParallelRunsTakeTurns(t *testing.T) {
	const count = 8
	dir := t.TempDir()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = fmt.Fprint(w, configMaps(r.URL.Path[1:], 50)) }))
	defer server.Close()
	var text strings.Builder
	for i := range count {
		text.WriteString(bundleText(fmt.Sprint("b", i), fmt.Sprint(server.URL, "/b", i), ""))
	}
	if err := os.WriteFile(filepath.Join(dir, "vendorize.yaml"), []byte(text.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	var runs sync.WaitGroup
	for i := range count {
		for _, args := range [][]string{{"sync", fmt.Sprint("b", i)}, {"fetch", fmt.Sprint(server.URL, "/b", i), "--split", "-o", "new/shared"}} {
			runs.Go(func() {
				if cmd, stderr := commandIn(t, dir, args...); cmd.Run() != nil {
					t.Errorf("%v: %s", args, stderr)
				}
			})
		}
	}
	runs.Wait()
	if cmd, stderr := commandIn(t, dir, "sync", "--check"); cmd.Run() != nil {
		t.Error(stderr)
	}
	top, _ := os.ReadDir(dir)
	shared, _ := filepath.Glob(filepath.Join(dir, "new", "shared", "*configmap*"))
	if len(top) != count+3 || len(shared) != 50 {
		t.Errorf("the project holds %v, and the shared folder %d objects", top, len(shared))
	}
}

func TestUnwritableLockChangesNoOutput(t *testing.T) {
	dir := t.TempDir()
	// The limit on a file's size stops root too. The output fits it, and the lock does not.
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, configMaps("a", 1)) }))
	defer server.Close()
	text := bundleText("a", server.URL+"/a?version="+strings.Repeat("a", 5000), "")
	if err := os.WriteFile(filepath.Join(dir, "vendorize.yaml"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd, stderr := commandIn(t, dir)
	cmd.Path, cmd.Args = "/bin/sh", []string{"sh", "-c", "trap '' XFSZ; ulimit -f 4; exec vendorize sync"}
	err := cmd.Run()
	if left, _ := os.ReadDir(dir); cmd.ProcessState.ExitCode() != exitFailed || !strings.Contains(stderr.String(), "cannot write vendorize.lock") || len(left) != 1 {
		t.Errorf("%v, %v: %s", err, left, stderr)
	}
}

// movingProject has two bundles whose remote sources have moved since their sync, with a breaking change. The second waits for release before it is served.
func movingProject(t *testing.T) (dir string, waiting <-chan struct{}, release func()) {
	dir = t.TempDir()
	var moved atomic.Bool
	asked, released := make(chan struct{}, 10), make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if moved.Load() && r.URL.Path == "/b" {
			asked <- struct{}{}
			<-released
		}
		_, _ = fmt.Fprintf(w, "{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {selector: {matchLabels: {moved: '%v'}}}}", moved.Load())
	}))
	release = sync.OnceFunc(func() { close(released) })
	t.Cleanup(func() { release(); server.Close() })
	if err := os.WriteFile(filepath.Join(dir, "vendorize.yaml"), []byte(bundleText("a", server.URL+"/a", "")+bundleText("b", server.URL+"/b", "")), 0o600); err != nil {
		t.Fatal(err)
	}
	if cmd, stderr := commandIn(t, dir, "sync"); cmd.Run() != nil {
		t.Fatal(stderr)
	}
	moved.Store(true)
	return dir, asked, release
}

func wantBothReviews(t *testing.T, dir string) {
	t.Helper()
	cmd, stderr := commandIn(t, dir, "update")
	if review, err := cmd.Output(); err != nil || strings.Count(string(review), "\nBreaking\n") != 2 {
		t.Errorf("%v, %s\n%s", err, stderr, review)
	}
}

func TestKillBetweenBundlesLosesNoReview(t *testing.T) {
	dir, waiting, release := movingProject(t)
	cmd, _ := commandIn(t, dir, "update")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	<-waiting
	_, _ = cmd.Process.Kill(), cmd.Wait()
	release()
	wantBothReviews(t, dir)
}

func TestReviewThatCannotBePrintedWritesNothing(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip("this system has no /dev/full")
	}
	t.Cleanup(func() { _ = full.Close() })
	dir, _, release := movingProject(t)
	release()
	cmd, stderr := commandIn(t, dir, "update", "--format", "markdown")
	if cmd.Stdout = full; cmd.Run() == nil || cmd.ProcessState.ExitCode() != exitFailed {
		t.Errorf("got %v: %s", cmd.ProcessState, stderr)
	}
	wantBothReviews(t, dir)
}
