package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/internal/support/testkit"
)

const releasedProject = "../../testdata/released"

// copyReleasedProject returns a copy whose remote source is served on loopback.
func copyReleasedProject(t *testing.T) string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(releasedProject)); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(dir, "www"))))
	t.Cleanup(server.Close)
	for _, name := range []string{"vendorize.yaml", "vendorize.lock"} {
		text := strings.ReplaceAll(string(testkit.ReadFile(t, filepath.Join(dir, name))), "http://127.0.0.1:18917", server.URL)
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// stateLines returns the lines on which Terraform's state depends, each with its folder.
func stateLines(t *testing.T, dir string) []string {
	pattern := regexp.MustCompile(`(?m)^(resource "kube.*|  (from|to  ) = (module.crds.)?kube.*)$`)
	var lines []string
	for _, folder := range []string{"module", "module/crds", "split", "flat"} {
		files, _ := filepath.Glob(filepath.Join(dir, folder, "*.tf"))
		for _, file := range files {
			for _, line := range pattern.FindAllString(string(testkit.ReadFile(t, file)), -1) {
				lines = append(lines, folder+": "+line)
			}
		}
	}
	slices.Sort(lines)
	return lines
}

func TestReleasedProjectRegenerates(t *testing.T) {
	dir := copyReleasedProject(t)
	lock := testkit.ReadFile(t, filepath.Join(dir, "vendorize.lock"))
	for _, args := range [][]string{{"sync"}, {"sync", "--check", "--offline"}} {
		cmd := exec.CommandContext(t.Context(), "vendorize", args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "HOME="+dir, "XDG_CACHE_HOME="+dir, "LocalAppData="+dir)
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", args, err, output)
		}
	}
	pins := regexp.MustCompile(`(source|digest|commit): .*`)
	if got := testkit.ReadFile(t, filepath.Join(dir, "vendorize.lock")); !slices.Equal(pins.FindAllString(string(got), -1), pins.FindAllString(string(lock), -1)) {
		t.Errorf("the lock became\n%s", got)
	}
	if got, want := stateLines(t, dir), stateLines(t, releasedProject); len(want) < 20 || !slices.Equal(got, want) {
		t.Errorf("the addresses are\n%s\nand were\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	if record := testkit.ReadFile(t, filepath.Join(dir, "module", ".vendorize.json")); !strings.Contains(string(record), `"spec.width"`) {
		t.Errorf("the declared keys are lost:\n%s", record)
	}
}

func TestReleasedFolderWithChangedObjectsGetsAdvice(t *testing.T) {
	dir := copyReleasedProject(t)
	sources := string(testkit.ReadFile(t, filepath.Join(dir, "www", "shop.yaml")))
	for text, warnings := range map[string]int{sources: 0, strings.Replace(sources, "web:1", "web:2", 1): 1} {
		cmd, stderr := command(t, text, "fetch", "-", "--format", "module", "-o", filepath.Join(copyReleasedProject(t), "module"))
		if err := cmd.Run(); err != nil || strings.Count(stderr.String(), "warning [") != warnings || strings.Count(stderr.String(), "[unprepared]") != warnings {
			t.Errorf("want %d warnings, got %v: %s", warnings, err, stderr)
		}
	}
}
