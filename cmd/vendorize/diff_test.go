package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/vendorize/vendorize/internal/pipeline/change"
	"github.com/vendorize/vendorize/internal/project/review"
)

func TestReleasedProjectIsABase(t *testing.T) {
	dir, home := copyReleasedProject(t), t.TempDir()
	run := func(name string, args ...string) []byte {
		cmd := exec.CommandContext(t.Context(), name, args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "HOME="+home, "XDG_CACHE_HOME="+home, "LocalAppData="+home, "GIT_CONFIG_NOSYSTEM=1")
		output, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s %v: %v\n%s", name, args, err, output)
		}
		return output
	}
	run("git", "init", "-q")
	run("git", "add", ".")
	run("git", "-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-qm", "released")
	run("vendorize", "sync")
	output := run("vendorize", "diff", "--base", "HEAD", "--format", "json")
	var set review.Set
	if err := json.Unmarshal(output, &set); err != nil || len(set.Bundles) != 3 {
		t.Fatalf("%v in %s", err, output)
	}
	for _, r := range set.Bundles {
		if r.Reaches("warning") || len(r.Files) == 0 || slices.ContainsFunc(r.Plan, func(s review.Step) bool { return s.Action != change.Update }) {
			t.Errorf("a new format must show, and only update in place: %s", output)
		}
	}
}
